package io.lockstep.core.parquet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.ByteStreams;
import io.lockstep.core.LockstepException;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.storage.Storage;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** A Parquet file's footer, and the statistics that can be trusted from it. */
public record Footer(MessageType schema, FileMetaData metadata, long sizeBytes) {
  private static final ParquetMetadataConverter CONVERTER = new ParquetMetadataConverter();

  /** Most files of a table share one schema. A key is a footer without its row groups. */
  private static final Cache<FileMetaData, MessageType> SCHEMAS =
      CacheBuilder.newBuilder().maximumSize(64).build();

  private static final int TAIL_BYTES = 16 * 1024;
  private static final int TRAILER_BYTES = 8;
  private static final int MAGIC = 0x31524150; // "PAR1", read little-endian.

  /**
   * Reads a footer by opening the file once.
   *
   * @param sizeBytes the size that the source reported, which is asked again only if it is wrong
   */
  public static Footer read(Storage storage, String path, long sizeBytes) throws IOException {
    Footer footer = tryRead(storage, path, sizeBytes);
    if (footer == null) {
      FileInfo file = storage.stat(path).orElseThrow(() -> new FileNotFoundException(path));
      footer = tryRead(storage, path, file.sizeBytes());
    }
    if (footer == null) {
      throw new LockstepException(
          "Cannot publish %s: it is damaged, encrypted or not Parquet. Repair it or roll back its commit."
              .formatted(path));
    }
    return footer;
  }

  static Footer of(ParquetMetadata written, long sizeBytes) {
    return new Footer(
        written.getFileMetaData().getSchema(),
        CONVERTER.toParquetMetadata(ParquetFileWriter.CURRENT_VERSION, written),
        sizeBytes);
  }

  public long rows() {
    return metadata.getRow_groups().stream().mapToLong(RowGroup::getNum_rows).sum();
  }

  public FileLayout layout(@Nullable Schema writtenAs, Columns columns) {
    return FileLayout.of(schema(), writtenAs, columns);
  }

  /** Exact statistics of the primitive columns outside lists and maps, in the file's order. */
  public List<ColumnStats> stats(FileLayout layout) {
    List<ColumnStats> stats = new ArrayList<>();
    collect(layout.fields(), 0, true, stats);
    return stats;
  }

  private int collect(
      List<FileColumn> fields, int firstChunk, boolean wanted, List<ColumnStats> stats) {
    int chunk = firstChunk;
    for (FileColumn field : fields) {
      if (!field.file().isPrimitive()) {
        chunk = collect(field.children(), chunk, wanted && field.isStruct(), stats);
        continue;
      }
      if (wanted && field.column() != null && field.leaf() != null) {
        stats.add(
            field.leaf().keepsOrder()
                ? merged(chunk, field.file().asPrimitiveType(), field.column(), field.leaf())
                : ColumnStats.unknown(field.column().fieldId()));
      }
      chunk++;
    }
    return chunk;
  }

  /** One row group without bounds, for a NaN or a very long value, leaves the file without. */
  private ColumnStats merged(int chunk, PrimitiveType stored, NestedField column, Leaf leaf) {
    Statistics<?> all = null;
    boolean bounded = true;
    long nulls = 0;
    for (RowGroup rowGroup : metadata.getRow_groups()) {
      ColumnMetaData values = rowGroup.getColumns().get(chunk).getMeta_data();
      Statistics<?> one =
          values == null
              ? null
              : CONVERTER.fromParquetStatistics(
                  metadata.getCreated_by(), values.getStatistics(), stored);
      if (one == null || !one.isNumNullsSet()) {
        return ColumnStats.unknown(column.fieldId());
      }
      nulls += one.getNumNulls();
      bounded &= one.hasNonNullValue() || one.getNumNulls() == rowGroup.getNum_rows();
      if (all == null) {
        all = one;
      } else {
        all.mergeStatistics(one);
      }
    }
    Type.TypeID type = column.type().typeId();
    if (all == null
        || !bounded
        || !all.hasNonNullValue()
        || type == Type.TypeID.BINARY
        || type == Type.TypeID.FIXED) {
      return new ColumnStats(column.fieldId(), nulls, null, null);
    }
    return new ColumnStats(
        column.fieldId(),
        nulls,
        leaf.decoder().apply(all.genericGetMin()),
        leaf.decoder().apply(all.genericGetMax()));
  }

  private static @Nullable Footer tryRead(Storage storage, String path, long sizeBytes)
      throws IOException {
    if (sizeBytes <= TRAILER_BYTES) {
      return null;
    }
    try (SeekableInputStream in = storage.open(path)) {
      byte[] tail = tail(in, sizeBytes, (int) Math.min(sizeBytes, TAIL_BYTES));
      ByteBuffer trailer = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN);
      if (trailer.getInt(tail.length - Integer.BYTES) != MAGIC) {
        return null;
      }
      int length = trailer.getInt(tail.length - TRAILER_BYTES) + TRAILER_BYTES;
      if (length > tail.length) {
        tail = tail(in, sizeBytes, length);
      }
      FileMetaData metadata =
          Util.readFileMetaData(
              ByteBufferInputStream.wrap(ByteBuffer.wrap(tail, tail.length - length, length)));
      return new Footer(schemaOf(metadata), metadata, sizeBytes);
    } catch (EOFException e) {
      return null;
    }
  }

  private static MessageType schemaOf(FileMetaData metadata) throws IOException {
    FileMetaData key =
        new FileMetaData(metadata.getVersion(), metadata.getSchema(), 0, List.of())
            .setColumn_orders(metadata.getColumn_orders());
    MessageType schema = SCHEMAS.getIfPresent(key);
    if (schema == null) {
      schema = CONVERTER.fromParquetMetadata(key).getFileMetaData().getSchema();
      SCHEMAS.put(key, schema);
    }
    return schema;
  }

  private static byte[] tail(SeekableInputStream in, long sizeBytes, int length)
      throws IOException {
    byte[] tail = new byte[length];
    in.seek(sizeBytes - length);
    ByteStreams.readFully(in, tail);
    return tail;
  }
}
