package io.lockstep.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.util.HadoopOutputFile;

/** Writes Avro records as Hudi's default writer does, but with no compression or checksums. */
final class ParquetFiles {
  /** A probe that nobody watches, for its file system that leaves no checksum files. */
  private static final Configuration HADOOP = Probe.create().configuration();

  private ParquetFiles() {}

  static void write(Path file, Schema schema, List<? extends IndexedRecord> records)
      throws IOException {
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(file.toString());
    try (ParquetWriter<IndexedRecord> writer =
        AvroParquetWriter.<IndexedRecord>builder(HadoopOutputFile.fromPath(path, HADOOP))
            .withConf(HADOOP)
            .withSchema(schema)
            .withDataModel(GenericData.get())
            .withPageWriteChecksumEnabled(false)
            .build()) {
      for (IndexedRecord record : records) {
        writer.write(record);
      }
    }
  }
}
