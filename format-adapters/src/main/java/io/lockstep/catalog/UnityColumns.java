package io.lockstep.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CaseFormat;
import io.lockstep.core.Json;
import io.lockstep.core.catalog.ViewHead;
import java.util.Locale;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** A view's columns in the two forms that Unity Catalog takes. */
final class UnityColumns {
  private UnityColumns() {}

  /** The ColumnInfo list of the tables API. */
  static ArrayNode infos(ViewHead head) {
    ArrayNode columns = Json.object().arrayNode();
    for (NestedField field : head.schema().columns()) {
      String text = ColumnTypes.spark(field.type());
      ObjectNode column =
          Json.object()
              .put("name", field.name())
              .put("type_text", text)
              .put("type_json", field(field, CaseFormat.LOWER_CAMEL).toString())
              .put(
                  "type_name",
                  text.replaceFirst("[<(].*", "")
                      .replace("bigint", "long")
                      .toUpperCase(Locale.ROOT))
              .put("position", columns.size())
              .put("nullable", field.isOptional());
      if (field.type() instanceof Types.DecimalType decimal) {
        column.put("type_precision", decimal.precision()).put("type_scale", decimal.scale());
      }
      if (field.doc() != null) {
        column.put("comment", field.doc());
      }
      if (head.partitionColumns().contains(field.name())) {
        column.put("partition_index", head.partitionColumns().indexOf(field.name()));
      }
      columns.add(column);
    }
    return columns;
  }

  /** The struct type of the Delta API, which is Spark's JSON with hyphenated keys. */
  static JsonNode struct(ViewHead head) {
    return type(head.schema().asStruct(), CaseFormat.LOWER_HYPHEN);
  }

  private static ObjectNode field(NestedField field, CaseFormat keys) {
    ObjectNode json = Json.object().put("name", field.name());
    json.set("type", type(field.type(), keys));
    ObjectNode metadata = json.put("nullable", field.isOptional()).putObject("metadata");
    if (field.doc() != null) {
      metadata.put("comment", field.doc());
    }
    return json;
  }

  private static JsonNode type(Type type, CaseFormat keys) {
    ObjectNode json = Json.object();
    if (type instanceof Types.StructType struct) {
      ArrayNode fields = json.put("type", "struct").putArray("fields");
      struct.fields().forEach(field -> fields.add(field(field, keys)));
    } else if (type instanceof Types.ListType list) {
      json.put("type", "array").put(key("containsNull", keys), list.isElementOptional());
      json.set(key("elementType", keys), type(list.elementType(), keys));
    } else if (type instanceof Types.MapType map) {
      json.put("type", "map").put(key("valueContainsNull", keys), map.isValueOptional());
      json.set(key("keyType", keys), type(map.keyType(), keys));
      json.set(key("valueType", keys), type(map.valueType(), keys));
    } else {
      String text = ColumnTypes.spark(type);
      return TextNode.valueOf(
          switch (text) {
            case "int" -> "integer";
            case "bigint" -> "long";
            default -> text;
          });
    }
    return json;
  }

  private static String key(String camelCase, CaseFormat keys) {
    return CaseFormat.LOWER_CAMEL.to(keys, camelCase);
  }
}
