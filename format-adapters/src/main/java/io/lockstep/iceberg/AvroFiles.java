package io.lockstep.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CountingOutputStream;
import io.lockstep.core.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/** Avro container files whose records are handled as bytes. */
final class AvroFiles {
  /** The fast reader compiles each schema, which costs more than one small file repays. */
  private static final GenericData DATA = new GenericData().setFastReaderEnabled(false);

  private AvroFiles() {}

  static DataFileStream<GenericRecord> open(Storage storage, String path) throws IOException {
    return new DataFileStream<>(
        new ByteArrayInputStream(storage.read(path)), new GenericDatumReader<>(null, null, DATA));
  }

  /**
   * Writes a file and returns its size. It is not compressed: a commit rewrites whole manifests,
   * and deflating them would take most of its time.
   */
  static long write(
      Storage storage,
      String path,
      org.apache.avro.Schema schema,
      Map<String, byte[]> header,
      Iterable<ByteBuffer> records)
      throws IOException {
    try (CountingOutputStream out = new CountingOutputStream(storage.create(path))) {
      try (DataFileWriter<Object> writer =
          new DataFileWriter<>(new GenericDatumWriter<>(schema, DATA))) {
        header.forEach(writer::setMeta);
        writer.setCodec(
            CodecFactory.nullCodec()); // PyIceberg takes a file that names no codec for gzip.
        writer.setFlushOnEveryBlock(false);
        writer.create(schema, out);
        for (ByteBuffer encoded : records) {
          writer.appendEncoded(encoded);
        }
      }
      return out.getCount();
    }
  }

  static byte[] text(Object value) {
    return value.toString().getBytes(UTF_8);
  }
}
