package io.lockstep.hudi.source;

import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.RowReader;
import io.lockstep.core.run.Environment;
import io.lockstep.core.schema.Columns;
import java.io.IOException;
import org.apache.avro.generic.IndexedRecord;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The records of a Parquet block in a log file. Hudi's Avro reader takes a decimal that Spark
 * stored as an integer for a whole number, so these go through our own reader.
 */
final class ParquetBlock extends RowIterator {
  private final org.apache.avro.Schema schema;
  private final StructType columns;
  private final RowReader rows;

  ParquetBlock(
      Environment environment,
      String logPath,
      long offset,
      long sizeBytes,
      org.apache.avro.Schema schema)
      throws IOException {
    Columns byName = Columns.NONE.evolve(AvroSchemas.convert(schema, null));
    this.schema = schema;
    this.columns = byName.schema().asStruct();
    this.rows =
        RowReader.open(
            environment,
            new RowReader.Range(logPath, offset, sizeBytes),
            null,
            byName,
            column -> true);
  }

  @Override
  @Nullable IndexedRecord read() throws IOException {
    Row row = rows.next();
    return row == null ? null : AvroValues.toRecord(row, schema, columns);
  }

  @Override
  void release() throws IOException {
    rows.close();
  }
}
