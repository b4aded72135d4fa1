package io.lockstep.hudi.source;

import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.Vectors;
import io.lockstep.core.schema.Casts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DecimalUtil;
import org.jspecify.annotations.Nullable;

/** Converts between Avro's generic values and the view's, matching fields by name. */
final class AvroValues {
  private AvroValues() {}

  /** A converter for values of one Avro schema. Fields that the schema lacks become null. */
  static Function<@Nullable Object, @Nullable Object> toView(Schema schema, NestedField column) {
    List<Schema> branches = AvroSchemas.branches(schema);
    Function<Object, @Nullable Object> present;
    if (branches.size() > 1) {
      present = union(schema, branches, column.type().asStructType());
    } else {
      present = branches.isEmpty() ? value -> null : nonNull(branches.get(0), column);
    }
    return value -> value == null ? null : present.apply(value);
  }

  static @Nullable Object toAvro(@Nullable Object value, Schema schema, Type type) {
    List<Schema> branches = AvroSchemas.branches(schema);
    if (value == null) {
      return null;
    } else if (branches.size() > 1) {
      Row members = (Row) value;
      int set =
          IntStream.range(0, members.size())
              .filter(i -> members.get(i) != null)
              .findFirst()
              .orElse(0);
      return toAvro(
          members.get(set), branches.get(set), type.asStructType().fields().get(set).type());
    }
    Schema only = branches.get(0);
    return switch (only.getType()) {
      case RECORD -> toRecord((Row) value, only, type.asStructType());
      case ARRAY ->
          new GenericData.Array<>(
              only,
              ((List<?>) value)
                  .stream()
                      .map(
                          item ->
                              toAvro(item, only.getElementType(), type.asListType().elementType()))
                      .toList());
      case MAP -> {
        Map<Utf8, @Nullable Object> map = new LinkedHashMap<>();
        ((Map<?, ?>) value)
            .forEach(
                (key, item) ->
                    map.put(
                        new Utf8(key.toString()),
                        toAvro(item, only.getValueType(), type.asMapType().valueType())));
        yield map;
      }
      case STRING ->
          "String".equals(only.getProp(GenericData.STRING_PROP))
              ? value.toString()
              : new Utf8(value.toString());
      case ENUM -> new GenericData.EnumSymbol(only, value.toString());
      case LONG ->
          AvroSchemas.countsMillis(only) ? (Object) Math.floorDiv((Long) value, 1000L) : value;
      case BYTES ->
          value instanceof BigDecimal decimal
              ? ByteBuffer.wrap(decimal.unscaledValue().toByteArray())
              : value;
      case FIXED -> new GenericData.Fixed(only, fixed(value, only.getFixedSize()));
      default -> value;
    };
  }

  static GenericData.Record toRecord(Row row, Schema schema, StructType type) {
    GenericData.Record record = new GenericData.Record(schema);
    for (int i = 0; i < row.size(); i++) {
      Schema.Field field = row.get(i) == null ? null : schema.getField(type.fields().get(i).name());
      if (field != null) {
        record.put(field.pos(), toAvro(row.get(i), field.schema(), type.fields().get(i).type()));
      }
    }
    return record;
  }

  private static byte[] fixed(Object value, int size) {
    if (value instanceof BigDecimal decimal) {
      return DecimalUtil.toReusedFixLengthBytes(
          decimal.precision(), decimal.scale(), decimal, new byte[size]);
    }
    return value instanceof List<?> vector
        ? Vectors.pack(vector, size)
        : ByteBuffers.toByteArray((ByteBuffer) value);
  }

  private static Function<Object, @Nullable Object> nonNull(Schema schema, NestedField column) {
    Type type = column.type();
    return switch (schema.getType()) {
      case RECORD -> record(schema, type.asStructType());
      case ARRAY -> {
        Function<@Nullable Object, @Nullable Object> element =
            toView(schema.getElementType(), type.asListType().fields().get(0));
        yield value -> ((Collection<?>) value).stream().map(element).toList();
      }
      case MAP -> {
        Function<@Nullable Object, @Nullable Object> item =
            toView(schema.getValueType(), type.asMapType().fields().get(1));
        yield value -> {
          // Sized as Avro 1.11 sizes it, so that entries come in the order that Spark's Hudi shows.
          Map<String, @Nullable Object> map = new HashMap<>(((Map<?, ?>) value).size());
          ((Map<?, ?>) value).forEach((key, raw) -> map.put(key.toString(), item.apply(raw)));
          return map;
        };
      }
      default -> {
        if (type.isListType()) {
          yield value -> Vectors.unpack(bytes(value), type.asListType().elementType());
        }
        Type stored = AvroSchemas.primitive(column.name(), schema);
        yield primitive(stored, AvroSchemas.countsMillis(schema))
            .andThen(Casts.between(stored, type, column.name()));
      }
    };
  }

  private static Function<Object, Object> primitive(Type stored, boolean millis) {
    return switch (stored.typeId()) {
      case STRING -> Object::toString;
      case DECIMAL ->
          value ->
              new BigDecimal(new BigInteger(bytes(value)), ((Types.DecimalType) stored).scale());
      case BINARY, FIXED -> value -> ByteBuffer.wrap(bytes(value));
      default -> millis ? value -> Math.multiplyExact((Long) value, 1000L) : value -> value;
    };
  }

  private static Function<Object, @Nullable Object> record(Schema schema, StructType type) {
    List<Function<IndexedRecord, @Nullable Object>> fields = new ArrayList<>();
    for (NestedField column : type.fields()) {
      Schema.Field field = schema.getField(column.name());
      if (field == null) {
        fields.add(record -> null);
      } else {
        Function<@Nullable Object, @Nullable Object> convert = toView(field.schema(), column);
        fields.add(record -> convert.apply(record.get(field.pos())));
      }
    }
    return value -> {
      Row row = new Row(fields.size());
      for (int i = 0; i < fields.size(); i++) {
        row.set(i, fields.get(i).apply((IndexedRecord) value));
      }
      return row;
    };
  }

  private static Function<Object, @Nullable Object> union(
      Schema union, List<Schema> branches, StructType members) {
    List<Function<Object, @Nullable Object>> converters =
        IntStream.range(0, branches.size())
            .mapToObj(i -> nonNull(branches.get(i), members.fields().get(i)))
            .toList();
    return value -> {
      int branch =
          branches.indexOf(union.getTypes().get(GenericData.get().resolveUnion(union, value)));
      Row row = new Row(members.fields().size());
      row.set(branch, converters.get(branch).apply(value));
      return row;
    };
  }

  private static byte[] bytes(Object value) {
    return value instanceof GenericFixed fixed
        ? fixed.bytes()
        : ByteBuffers.toByteArray((ByteBuffer) value);
  }
}
