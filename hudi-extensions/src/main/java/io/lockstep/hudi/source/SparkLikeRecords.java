package io.lockstep.hudi.source;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import java.sql.Date;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.avro.AvroRecordContext;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.common.util.OrderingValues;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Makes Avro records merge as Spark's rows do. Ordering values compare by what they mean: in Avro's
 * generic form a decimal is raw bytes, and a delete's value can be of another class than its
 * record's.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // Hudi's signatures.
final class SparkLikeRecords extends AvroRecordContext {
  private static final long serialVersionUID = 1L;

  private final boolean lendsCopies;

  SparkLikeRecords(HoodieTableConfig table) {
    super(table, table.getPayloadClass());
    this.lendsCopies = table.getTableVersion().greaterThanOrEquals(HoodieTableVersion.NINE);
  }

  /** Hudi's own look-up indexes the whole schema anew for each record. */
  @Override
  public @Nullable Object getValue(IndexedRecord record, HoodieSchema schema, String path) {
    Schema.Field field = record.getSchema().getField(path);
    return field != null ? record.get(field.pos()) : super.getValue(record, schema, path);
  }

  /** From Hudi 1.1 on, Spark drops what a payload changes in the very record that it was given. */
  @Override
  public GenericRecord convertToAvroRecord(IndexedRecord record, HoodieSchema schema) {
    return (GenericRecord)
        (lendsCopies ? GenericData.get().deepCopy(record.getSchema(), record) : record);
  }

  @Override
  public Comparable getOrderingValue(
      IndexedRecord record, HoodieSchema schema, List<String> fields) {
    return fields.isEmpty()
        ? OrderingValues.getDefault()
        : OrderingValues.create(fields, field -> valueOf(record, field));
  }

  @Override
  public Comparable getOrderingValue(
      IndexedRecord record, HoodieSchema schema, String @Nullable [] fields) {
    return getOrderingValue(record, schema, fields == null ? List.of() : List.of(fields));
  }

  @Override
  public Comparable convertValueToEngineType(Comparable value) {
    if (value instanceof LocalDate day) {
      return (int) day.toEpochDay();
    } else if (value instanceof Date day) {
      return (int) day.toLocalDate().toEpochDay();
    }
    return value instanceof Instant time
        ? (Comparable) DateTimeUtil.microsFromInstant(time)
        : super.convertValueToEngineType(value);
  }

  /** Records from before Flink's changelog mode was switched on have no operation. */
  @Override
  public @Nullable String getMetaFieldValue(IndexedRecord record, int position) {
    return Objects.toString(record.get(position), null);
  }

  private Comparable valueOf(IndexedRecord record, String path) {
    Object value = record;
    Schema schema = record.getSchema();
    for (String name : Splitter.on('.').split(path)) {
      Schema.Field field =
          value instanceof IndexedRecord parent ? parent.getSchema().getField(name) : null;
      value = field == null ? null : ((IndexedRecord) value).get(field.pos());
      if (field == null || value == null) {
        return OrderingValues.getDefault();
      }
      schema = AvroSchemas.branches(field.schema()).get(0);
    }
    if (AvroSchemas.logicalType(schema).equals("decimal")) {
      value =
          requireNonNull(
              AvroValues.toView(
                      schema, NestedField.optional(0, path, AvroSchemas.primitive(path, schema)))
                  .apply(value));
    }
    return convertValueToEngineType((Comparable) value);
  }
}
