package io.lockstep.iceberg;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lockstep.core.parquet.ColumnStats;
import io.lockstep.core.parquet.Row;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.view.Attempt;
import io.lockstep.core.view.ViewFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.avro.InternalReader;
import org.apache.iceberg.avro.InternalWriter;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Encodes manifest entries for one partition spec and format version. Thread-safe. */
final class EntryCodec {
  private final int formatVersion;
  private final org.apache.avro.Schema avroSchema;
  private final InternalWriter<StructLike> partitionWriter;
  private final InternalReader<StructLike> partitionReader;

  EntryCodec(StructType partitionType, int formatVersion) {
    this.formatVersion = formatVersion;
    List<NestedField> fields =
        Lists.newArrayList(
            DataFile.CONTENT.asRequired(),
            DataFile.FILE_PATH,
            DataFile.FILE_FORMAT,
            NestedField.required(DataFile.PARTITION_ID, DataFile.PARTITION_NAME, partitionType),
            DataFile.RECORD_COUNT,
            DataFile.FILE_SIZE,
            DataFile.COLUMN_SIZES,
            DataFile.VALUE_COUNTS,
            DataFile.NULL_VALUE_COUNTS,
            DataFile.NAN_VALUE_COUNTS,
            DataFile.LOWER_BOUNDS,
            DataFile.UPPER_BOUNDS,
            DataFile.KEY_METADATA,
            DataFile.SPLIT_OFFSETS,
            DataFile.EQUALITY_IDS,
            DataFile.SORT_ORDER_ID,
            DataFile.REFERENCED_DATA_FILE);
    if (formatVersion >= 3) {
      fields.addAll(List.of(DataFile.FIRST_ROW_ID, DataFile.CONTENT_OFFSET, DataFile.CONTENT_SIZE));
    }
    fields.replaceAll(field -> NestedField.from(field).withDoc(null).build());
    Schema entry =
        new Schema(
            NestedField.required(0, "status", Types.IntegerType.get()),
            NestedField.optional(1, "snapshot_id", Types.LongType.get()),
            NestedField.optional(3, "sequence_number", Types.LongType.get()),
            NestedField.optional(4, "file_sequence_number", Types.LongType.get()),
            NestedField.required(2, "data_file", StructType.of(fields)));
    this.avroSchema = AvroSchemaUtil.convert(entry, "manifest_entry");
    org.apache.avro.Schema partition =
        avroSchema.getField("data_file").schema().getField(DataFile.PARTITION_NAME).schema();
    this.partitionWriter = InternalWriter.create(partition);
    this.partitionReader = InternalReader.create(new Schema(partitionType.fields()));
    partitionReader.setSchema(partition);
  }

  /**
   * A data or delete file to add.
   *
   * @param deletesFrom the data file that a delete file applies to; null for a data file
   * @param types the type of each column that {@code stats} may name; the others are left out
   * @param blob where a deletion vector lies in its file; null for Parquet
   */
  record NewFile(
      String path,
      ViewFile file,
      Function<Integer, @Nullable Type> types,
      @Nullable String deletesFrom,
      @Nullable Blob blob) {}

  record Blob(long offset, long sizeBytes) {}

  org.apache.avro.Schema avroSchema() {
    return avroSchema;
  }

  Entry added(String key, NewFile added, Attempt attempt, @Nullable Long firstRowId)
      throws IOException {
    ViewFile file = added.file();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(1024);
    BinaryEncoder out = EncoderFactory.get().binaryEncoder(bytes, null);
    head(out, Entry.Status.ADDED, attempt.id(), attempt.version());
    out.writeInt(added.deletesFrom() == null ? 0 : 1);
    out.writeString(added.path());
    out.writeString(added.blob() == null ? "PARQUET" : "PUFFIN");
    Row partition = Row.of(file.partition().toArray());
    partitionWriter.write(partition, out);
    out.writeLong(file.rows());
    out.writeLong(file.sizeBytes());
    metrics(out, added);
    nulls(out, 4); // Key metadata, split offsets, equality IDs, sort order.
    out.writeIndex(added.deletesFrom() == null ? 0 : 1);
    if (added.deletesFrom() != null) {
      out.writeString(added.deletesFrom());
    }
    if (formatVersion >= 3) {
      optional(out, firstRowId);
      optional(out, added.blob() == null ? null : added.blob().offset());
      optional(out, added.blob() == null ? null : added.blob().sizeBytes());
    }
    out.flush();
    return new Entry(
        key,
        null,
        "",
        Entry.Status.ADDED,
        attempt.id(),
        attempt.version(),
        added.path(),
        partition,
        file.rows(),
        file.sizeBytes(),
        ByteBuffer.wrap(bytes.toByteArray()));
  }

  /** Reads no further than the file's size. */
  Entry decode(String key, @Nullable String origin, String revision, ByteBuffer encoded)
      throws IOException {
    BinaryDecoder in = decoder(encoded);
    Entry.Status status =
        switch (in.readInt()) {
          case 0 -> Entry.Status.EXISTING;
          case 1 -> Entry.Status.ADDED;
          default -> Entry.Status.DELETED;
        };
    long snapshotId = present(in);
    long sequenceNumber = present(in);
    present(in);
    in.readInt();
    String path = in.readString();
    in.skipString();
    StructLike partition = partitionReader.read(null, in);
    return new Entry(
        key,
        origin,
        revision,
        status,
        snapshotId,
        sequenceNumber,
        path,
        partition,
        in.readLong(),
        in.readLong(),
        encoded);
  }

  /** The entry under another status, as of a snapshot. */
  static Entry restate(Entry entry, Entry.Status status, long snapshotId) throws IOException {
    BinaryDecoder in = decoder(entry.encoded());
    in.readInt();
    present(in);
    present(in);
    present(in);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(entry.encoded().remaining() + 16);
    head(
        EncoderFactory.get().directBinaryEncoder(bytes, null),
        status,
        snapshotId,
        entry.sequenceNumber());
    bytes.write(in.inputStream().readNBytes(entry.encoded().remaining()));
    return new Entry(
        entry.key(),
        entry.origin(),
        entry.revision(),
        status,
        snapshotId,
        entry.sequenceNumber(),
        entry.path(),
        entry.partition(),
        entry.rows(),
        entry.sizeBytes(),
        ByteBuffer.wrap(bytes.toByteArray()));
  }

  /** Nothing is left to inheritance, so an entry means the same in any manifest. */
  private static void head(
      BinaryEncoder out, Entry.Status status, long snapshotId, long sequenceNumber)
      throws IOException {
    out.writeInt(
        switch (status) {
          case EXISTING -> 0;
          case ADDED -> 1;
          case DELETED -> 2;
        });
    optional(out, snapshotId);
    optional(out, sequenceNumber);
    optional(out, sequenceNumber);
  }

  private static void metrics(BinaryEncoder out, NewFile added) throws IOException {
    List<ColumnStats> counted =
        added.file().stats().stream()
            .filter(s -> s.nulls() != null && added.types().apply(s.id()) != null)
            .toList();
    List<ColumnStats> bounded = counted.stream().filter(stats -> stats.min() != null).toList();
    nulls(out, 1); // Column sizes.
    map(out, counted, stats -> out.writeLong(added.file().rows()));
    map(out, counted, stats -> out.writeLong(requireNonNull(stats.nulls())));
    nulls(out, 1); // NaN counts: a column that has a NaN has no bounds either.
    map(
        out,
        bounded,
        stats ->
            out.writeBytes(Conversions.toByteBuffer(added.types().apply(stats.id()), stats.min())));
    map(
        out,
        bounded,
        stats ->
            out.writeBytes(Conversions.toByteBuffer(added.types().apply(stats.id()), stats.max())));
  }

  private static void map(
      BinaryEncoder out, List<ColumnStats> columns, Tasks.Action<ColumnStats> value)
      throws IOException {
    out.writeIndex(1);
    out.writeArrayStart();
    out.setItemCount(columns.size());
    for (ColumnStats column : columns) {
      out.startItem();
      out.writeInt(column.id());
      value.accept(column);
    }
    out.writeArrayEnd();
  }

  private static void nulls(BinaryEncoder out, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      out.writeIndex(0);
    }
  }

  private static void optional(BinaryEncoder out, @Nullable Long value) throws IOException {
    out.writeIndex(value == null ? 0 : 1);
    if (value != null) {
      out.writeLong(value);
    }
  }

  @CanIgnoreReturnValue
  private static long present(BinaryDecoder in) throws IOException {
    in.readIndex();
    return in.readLong();
  }

  private static BinaryDecoder decoder(ByteBuffer bytes) {
    return DecoderFactory.get()
        .binaryDecoder(
            bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining(), null);
  }
}
