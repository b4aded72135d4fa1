package io.lockstep.core.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DecimalUtil;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.jspecify.annotations.Nullable;

/** Takes {@link Row}s apart for Parquet, in the layout of {@link ParquetTypes}. */
final class RowWriteSupport extends WriteSupport<Row> {
  private final Schema schema;
  private @Nullable RecordConsumer consumer;

  RowWriteSupport(Schema schema) {
    this.schema = schema;
  }

  @Override
  @SuppressWarnings("deprecation") // Still the only abstract form.
  public WriteContext init(Configuration configuration) {
    return new WriteContext(ParquetTypes.of(schema), Map.of());
  }

  @Override
  public void prepareForWrite(RecordConsumer recordConsumer) {
    this.consumer = recordConsumer;
  }

  @Override
  public void write(Row row) {
    RecordConsumer out = requireNonNull(consumer);
    out.startMessage();
    fields(out, schema.columns(), row);
    out.endMessage();
  }

  private static void fields(RecordConsumer out, List<NestedField> fields, Row row) {
    for (int i = 0; i < fields.size(); i++) {
      Object value = row.get(i);
      if (value != null) {
        NestedField field = fields.get(i);
        out.startField(field.name(), i);
        value(out, field.type(), value);
        out.endField(field.name(), i);
      }
    }
  }

  private static void value(RecordConsumer out, Type type, Object value) {
    switch (type.typeId()) {
      case BOOLEAN -> out.addBoolean((Boolean) value);
      case INTEGER, DATE -> out.addInteger((Integer) value);
      case LONG, TIMESTAMP -> out.addLong((Long) value);
      case FLOAT -> out.addFloat((Float) value);
      case DOUBLE -> out.addDouble((Double) value);
      case STRING -> out.addBinary(Binary.fromConstantByteArray(((String) value).getBytes(UTF_8)));
      case DECIMAL -> out.addBinary(decimal((Types.DecimalType) type, (BigDecimal) value));
      case STRUCT -> group(out, type, (Row) value);
      case LIST ->
          entries(out, type, "list", ((List<?>) value).stream().map(item -> Row.of(item)).toList());
      case MAP ->
          entries(
              out,
              type,
              "key_value",
              ((Map<?, ?>) value)
                  .entrySet().stream().map(e -> Row.of(e.getKey(), e.getValue())).toList());
      default -> out.addBinary(Binary.fromConstantByteBuffer((ByteBuffer) value));
    }
  }

  private static void group(RecordConsumer out, Type type, Row row) {
    out.startGroup();
    fields(out, type.asNestedType().fields(), row);
    out.endGroup();
  }

  private static void entries(RecordConsumer out, Type type, String name, List<Row> entries) {
    out.startGroup();
    if (!entries.isEmpty()) {
      out.startField(name, 0);
      entries.forEach(entry -> group(out, type, entry));
      out.endField(name, 0);
    }
    out.endGroup();
  }

  private static Binary decimal(Types.DecimalType type, BigDecimal value) {
    byte[] bytes = new byte[TypeUtil.decimalRequiredBytes(type.precision())];
    return Binary.fromConstantByteArray(
        DecimalUtil.toReusedFixLengthBytes(type.precision(), type.scale(), value, bytes));
  }
}
