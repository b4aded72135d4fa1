package io.lockstep.core.parquet;

import com.google.common.io.CountingOutputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** Writes rows as one Parquet file. */
public final class RowWriter implements Closeable {
  private static final long ROW_GROUP_BYTES = 64L << 20;

  /** A column of keys gives up on its dictionary early, and not after a mebibyte of wasted work. */
  private static final int DICTIONARY_BYTES = 32 << 10;

  private static final Configuration NO_DEFAULTS = new Configuration(false);

  private final CountingOutputStream out;
  private final ParquetWriter<Row> writer;

  /** Takes over {@code out}, and closes it at the end. */
  public RowWriter(OutputStream out, Schema schema) throws IOException {
    this(out, schema, true);
  }

  private RowWriter(OutputStream out, Schema schema, boolean dictionaries) throws IOException {
    this.out = new CountingOutputStream(new BufferedOutputStream(out, 1 << 16));
    this.writer =
        new Builder(new Output(this.out), schema)
            .withConf(NO_DEFAULTS)
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .withDictionaryEncoding(dictionaries)
            .withDictionaryPageSize(DICTIONARY_BYTES)
            .withSizeStatisticsEnabled(false)
            .build();
  }

  /** A writer for values that hardly repeat, on which dictionaries would be wasted. */
  public static RowWriter plain(OutputStream out, Schema schema) throws IOException {
    return new RowWriter(out, schema, false);
  }

  public void write(Row row) throws IOException {
    writer.write(row);
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  /** The footer of the closed file. */
  public Footer footer() {
    return Footer.of(writer.getFooter(), out.getCount());
  }

  private static final class Builder extends ParquetWriter.Builder<Row, Builder> {
    private final Schema schema;

    Builder(OutputFile file, Schema schema) {
      super(file);
      this.schema = schema;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // Still the only abstract form.
    protected WriteSupport<Row> getWriteSupport(Configuration configuration) {
      return new RowWriteSupport(schema);
    }
  }

  private record Output(CountingOutputStream out) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return new DelegatingPositionOutputStream(out) {
        @Override
        public long getPos() {
          return out.getCount();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return create(blockSizeHint);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
