package io.lockstep.cli.verify;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import io.lockstep.core.Json;
import io.lockstep.core.parquet.ColumnStats;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Parses Delta's schemas and values into Iceberg's types and internal forms. */
final class DeltaTypes {
  private final boolean physicalNames;
  private int lastId;

  DeltaTypes(boolean physicalNames) {
    this.physicalNames = physicalNames;
  }

  /** The same JSON always gets the same IDs from a fresh instance. */
  Schema schema(JsonNode json) {
    return new Schema(type(json).asStructType().fields());
  }

  /** A partition value, or a bound in the statistics. */
  static @Nullable Object value(Type type, @Nullable String text) {
    if (text == null || type.typeId() == Type.TypeID.STRING) {
      return text;
    } else if (type instanceof Types.DecimalType decimal) {
      BigDecimal number = new BigDecimal(text);
      return number.setScale(Math.max(number.scale(), decimal.scale()));
    } else if (type.typeId() == Type.TypeID.TIMESTAMP) {
      return DateTimeUtil.microsFromTimestamp(
          LocalDateTime.parse(text.replace(' ', 'T').replace("Z", "")));
    }
    return Conversions.fromPartitionString(type, text);
  }

  static List<ColumnStats> stats(Schema physical, String text) {
    try {
      JsonNode json =
          Json.MAPPER
              .reader()
              .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
              .readTree(text);
      List<ColumnStats> stats = new ArrayList<>();
      collect(
          physical.asStruct(),
          json.path("nullCount"),
          json.path("minValues"),
          json.path("maxValues"),
          stats);
      return stats;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void collect(
      StructType struct,
      JsonNode nulls,
      JsonNode minima,
      JsonNode maxima,
      List<ColumnStats> stats) {
    for (NestedField field : struct.fields()) {
      JsonNode count = nulls.path(field.name());
      JsonNode min = minima.path(field.name());
      JsonNode max = maxima.path(field.name());
      if (field.type() instanceof StructType nested) {
        collect(nested, count, min, max, stats);
      } else {
        stats.add(
            new ColumnStats(
                field.fieldId(),
                count.isNumber() ? count.asLong() : null,
                value(field.type(), min.asText(null)),
                value(field.type(), max.asText(null))));
      }
    }
  }

  private Type type(JsonNode json) {
    return switch (json.isTextual() ? json.asText() : json.path("type").asText()) {
      case "struct" -> StructType.of(json.path("fields").valueStream().map(this::field).toList());
      case "array" -> Types.ListType.ofOptional(nextId(), type(json.path("elementType")));
      case "map" ->
          Types.MapType.ofOptional(
              nextId(), nextId(), type(json.path("keyType")), type(json.path("valueType")));
      case "integer" -> Types.IntegerType.get();
      case "timestamp" -> Types.TimestampType.withZone();
      case "timestamp_ntz" -> Types.TimestampType.withoutZone();
      default -> Types.fromPrimitiveString(json.asText());
    };
  }

  private NestedField field(JsonNode json) {
    JsonNode name =
        physicalNames
            ? json.path("metadata").path("delta.columnMapping.physicalName")
            : json.path("name");
    return NestedField.optional(nextId(), name.asText(), type(json.path("type")));
  }

  private int nextId() {
    return ++lastId;
  }
}
