package io.lockstep.iceberg;

import io.lockstep.core.view.Attempt;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A manifest's record in a manifest list, encoded once.
 *
 * @param name the manifest's file name
 */
record ManifestRef(String name, boolean holdsDeletes, int liveFiles, ByteBuffer encoded) {
  /** Version 2 readers pass over the one field that version 3 added. */
  static final org.apache.avro.Schema AVRO =
      AvroSchemaUtil.convert(
          new Schema(
              ManifestFile.PATH,
              ManifestFile.LENGTH,
              ManifestFile.SPEC_ID,
              ManifestFile.MANIFEST_CONTENT.asRequired(),
              ManifestFile.SEQUENCE_NUMBER.asRequired(),
              ManifestFile.MIN_SEQUENCE_NUMBER.asRequired(),
              ManifestFile.SNAPSHOT_ID,
              ManifestFile.ADDED_FILES_COUNT.asRequired(),
              ManifestFile.EXISTING_FILES_COUNT.asRequired(),
              ManifestFile.DELETED_FILES_COUNT.asRequired(),
              ManifestFile.ADDED_ROWS_COUNT.asRequired(),
              ManifestFile.EXISTING_ROWS_COUNT.asRequired(),
              ManifestFile.DELETED_ROWS_COUNT.asRequired(),
              ManifestFile.PARTITION_SUMMARIES,
              ManifestFile.KEY_METADATA,
              ManifestFile.FIRST_ROW_ID),
          "manifest_file");

  private static final org.apache.avro.Schema SUMMARY =
      AVRO.getField("partitions").schema().getTypes().get(1).getElementType();
  private static final GenericDatumWriter<GenericRecord> WRITER = new GenericDatumWriter<>(AVRO);

  static ManifestRef of(GenericRecord record) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    WRITER.write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
    String path = record.get("manifest_path").toString();
    return new ManifestRef(
        path.substring(path.lastIndexOf('/') + 1),
        record.get("content").equals(ManifestContent.DELETES.id()),
        (Integer) record.get("added_files_count") + (Integer) record.get("existing_files_count"),
        ByteBuffer.wrap(bytes.toByteArray()));
  }

  static ManifestRef describe(
      String path,
      long sizeBytes,
      PartitionSpec spec,
      ManifestContent content,
      List<Entry> entries,
      Attempt attempt,
      @Nullable Long firstRowId)
      throws IOException {
    GenericRecord record = new GenericData.Record(AVRO);
    record.put("manifest_path", path);
    record.put("manifest_length", sizeBytes);
    record.put("partition_spec_id", spec.specId());
    record.put("content", content.id());
    record.put("sequence_number", attempt.version());
    record.put(
        "min_sequence_number",
        entries.stream()
            .filter(Entry::isLive)
            .mapToLong(Entry::sequenceNumber)
            .min()
            .orElse(attempt.version()));
    record.put("added_snapshot_id", attempt.id());
    for (Entry.Status status : Entry.Status.values()) {
      LongSummaryStatistics rows =
          entries.stream()
              .filter(entry -> entry.status() == status)
              .mapToLong(Entry::rows)
              .summaryStatistics();
      String prefix = status.name().toLowerCase(Locale.ROOT);
      record.put(prefix + "_files_count", (int) rows.getCount());
      record.put(prefix + "_rows_count", rows.getSum());
    }
    List<NestedField> fields = spec.partitionType().fields();
    record.put(
        "partitions",
        IntStream.range(0, fields.size())
            .mapToObj(i -> summary(entries, i, fields.get(i).type()))
            .toList());
    record.put("first_row_id", content == ManifestContent.DATA ? firstRowId : null);
    return of(record);
  }

  private static GenericRecord summary(List<Entry> entries, int position, Type type) {
    Set<@Nullable Object> values = new HashSet<>();
    entries.forEach(entry -> values.add(entry.partition().get(position, Object.class)));
    GenericRecord summary = new GenericData.Record(SUMMARY);
    summary.put("contains_null", values.remove(null));
    summary.put("contains_nan", values.removeAll(List.of(Double.NaN, Float.NaN)));
    if (!values.isEmpty()) {
      Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
      summary.put("lower_bound", Conversions.toByteBuffer(type, Collections.min(values, order)));
      summary.put("upper_bound", Conversions.toByteBuffer(type, Collections.max(values, order)));
    }
    return summary;
  }
}
