package io.lockstep.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockstep.core.Json;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Writes a schema in Delta's JSON form. */
final class DeltaSchemas {
  /** The columns under the names in the files; null unless readers see other names. */
  private final @Nullable Schema physical;

  private DeltaSchemas(@Nullable Schema physical) {
    this.physical = physical;
  }

  static String toJson(Schema presented, @Nullable Schema physical) {
    return Json.write(new DeltaSchemas(physical).type(presented.asStruct()));
  }

  static boolean hasZonelessTimestamps(Schema schema) {
    return TypeUtil.find(schema, Types.TimestampType.withoutZone()::equals) != null;
  }

  static boolean hasDefaults(Schema schema) {
    return TypeUtil.indexById(schema.asStruct()).values().stream()
        .anyMatch(field -> defaultOf(field) != null);
  }

  private JsonNode type(Type type) {
    ObjectNode json = Json.object();
    if (type instanceof StructType struct) {
      ArrayNode fields = json.put("type", "struct").putArray("fields");
      struct.fields().forEach(field -> fields.add(field(field)));
    } else if (type instanceof Types.ListType list) {
      json.put("type", "array")
          .put("containsNull", true)
          .set("elementType", type(list.elementType()));
    } else if (type instanceof Types.MapType map) {
      json.put("type", "map").put("valueContainsNull", true).set("keyType", type(map.keyType()));
      json.set("valueType", type(map.valueType()));
    } else {
      return json.textNode(primitive(type));
    }
    return json;
  }

  private ObjectNode field(NestedField field) {
    ObjectNode json = Json.object().put("name", field.name()).set("type", type(field.type()));
    ObjectNode metadata = json.put("nullable", true).putObject("metadata");
    if (field.doc() != null) {
      metadata.put("comment", field.doc());
    }
    if (defaultOf(field) != null) {
      metadata.put("CURRENT_DEFAULT", defaultOf(field));
    }
    if (physical != null) {
      metadata.put("delta.columnMapping.id", field.fieldId());
      metadata.put("delta.columnMapping.physicalName", physical.findField(field.fieldId()).name());
    }
    return json;
  }

  /** The default as a SQL literal. */
  private static @Nullable String defaultOf(NestedField field) {
    Object value = field.writeDefault();
    if (value instanceof CharSequence text) {
      return "'" + text.toString().replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
    return value == null ? null : value.toString();
  }

  private static String primitive(Type type) {
    if (type instanceof Types.DecimalType decimal) {
      return "decimal(" + decimal.precision() + "," + decimal.scale() + ")";
    }
    return switch (type.typeId()) {
      case INTEGER -> "integer";
      case FIXED -> "binary";
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC() ? "timestamp" : "timestamp_ntz";
      default -> type.toString();
    };
  }
}
