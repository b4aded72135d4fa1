package io.lockstep.core.parquet;

import io.lockstep.core.run.Environment;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Reads a Parquet file's rows, in order, as the view's columns have them. */
public final class RowReader implements Closeable {
  private final ParquetFileReader file;
  private final Tasks tasks;
  private final MessageColumnIO columnReaders;
  private final Materializer materializer;
  private @Nullable RecordReader<Row> rowGroup;
  private long rowsLeftInGroup;

  private RowReader(
      ParquetFileReader file,
      Tasks tasks,
      @Nullable Schema writtenAs,
      Columns columns,
      Predicate<NestedField> wanted) {
    this.file = file;
    this.tasks = tasks;
    MessageType schema = file.getFileMetaData().getSchema();
    List<FileColumn> fields =
        FileLayout.of(schema, writtenAs, columns).fields().stream()
            .filter(field -> field.column() != null && wanted.test(field.column()))
            .map(FileColumn::pruned)
            .toList();
    MessageType requested =
        new MessageType(schema.getName(), fields.stream().map(FileColumn::file).toList());
    file.setRequestedSchema(requested);
    this.columnReaders =
        new ColumnIOFactory(file.getFileMetaData().getCreatedBy()).getColumnIO(requested, schema);
    this.materializer = new Materializer(fields, columns.schema().asStruct());
  }

  /**
   * Opens a file for reading the top-level columns that are {@code wanted}; the others are null.
   *
   * @param writtenAs as for {@link Footer#layout}
   */
  public static RowReader open(
      Environment environment,
      Range range,
      @Nullable Schema writtenAs,
      Columns columns,
      Predicate<NestedField> wanted)
      throws IOException {
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration()).build();
    ParquetFileReader file =
        ParquetFileReader.open(new Input(environment.storage(), range), options);
    try {
      return new RowReader(file, environment.tasks(), writtenAs, columns, wanted);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** The bytes of a file that are a Parquet file. */
  public record Range(String path, long offset, long sizeBytes) {
    public static Range whole(String path, long sizeBytes) {
      return new Range(path, 0, sizeBytes);
    }
  }

  /** The next row, which the caller may keep and change; null at the end. */
  public @Nullable Row next() throws IOException {
    while (rowGroup == null || rowsLeftInGroup == 0) {
      PageReadStore pages = file.readNextRowGroup();
      tasks.noteProgress();
      if (pages == null) {
        return null;
      }
      rowsLeftInGroup = pages.getRowCount();
      rowGroup = columnReaders.getRecordReader(pages, materializer);
    }
    rowsLeftInGroup--;
    return rowGroup.read();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static final class Materializer extends RecordMaterializer<Row> {
    private final GroupConverter root;
    private Row current = new Row(0);

    Materializer(List<FileColumn> fields, StructType type) {
      this.root = RowConverters.struct(fields, type, row -> current = row);
    }

    @Override
    public Row getCurrentRecord() {
      return current;
    }

    @Override
    public GroupConverter getRootConverter() {
      return root;
    }
  }

  private record Input(Storage storage, Range range) implements InputFile {
    @Override
    public long getLength() {
      return range.sizeBytes;
    }

    @Override
    public SeekableInputStream newStream() throws IOException {
      org.apache.iceberg.io.SeekableInputStream in = storage.open(range.path);
      return new DelegatingSeekableInputStream(in) {
        @Override
        public long getPos() throws IOException {
          return in.getPos() - range.offset;
        }

        @Override
        public void seek(long position) throws IOException {
          in.seek(range.offset + position);
        }
      };
    }

    @Override
    public String toString() {
      return range.path;
    }
  }
}
