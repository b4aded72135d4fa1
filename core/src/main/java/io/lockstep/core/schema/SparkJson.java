package io.lockstep.core.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import io.lockstep.core.Json;
import java.util.function.BiConsumer;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * Writes types in Spark's JSON form, which Delta's log and Unity Catalog both use.
 *
 * @param keys how keys of several words are spelt
 * @param annotations adds to each field's metadata, which already holds its comment
 */
public record SparkJson(CaseFormat keys, BiConsumer<NestedField, ObjectNode> annotations) {
  public JsonNode type(Type type) {
    ObjectNode json = Json.object();
    if (type instanceof StructType struct) {
      ArrayNode fields = json.put("type", "struct").putArray("fields");
      struct.fields().forEach(field -> fields.add(field(field)));
    } else if (type instanceof Types.ListType list) {
      json.put("type", "array").put(key("containsNull"), list.isElementOptional());
      json.set(key("elementType"), type(list.elementType()));
    } else if (type instanceof Types.MapType map) {
      json.put("type", "map").put(key("valueContainsNull"), map.isValueOptional());
      json.set(key("keyType"), type(map.keyType()));
      json.set(key("valueType"), type(map.valueType()));
    } else {
      return json.textNode(primitive(type));
    }
    return json;
  }

  public ObjectNode field(NestedField field) {
    ObjectNode json = Json.object().put("name", field.name()).set("type", type(field.type()));
    ObjectNode metadata = json.put("nullable", field.isOptional()).putObject("metadata");
    if (field.doc() != null) {
      metadata.put("comment", field.doc());
    }
    annotations.accept(field, metadata);
    return json;
  }

  private String key(String camelCase) {
    return CaseFormat.LOWER_CAMEL.to(keys, camelCase);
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
