package io.lockstep.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import io.lockstep.core.Json;
import io.lockstep.core.catalog.ViewHead;
import io.lockstep.core.schema.SparkJson;
import java.util.Locale;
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
              .put("type_json", json(CaseFormat.LOWER_CAMEL).field(field).toString())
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
    return json(CaseFormat.LOWER_HYPHEN).type(head.schema().asStruct());
  }

  private static SparkJson json(CaseFormat keys) {
    return new SparkJson(keys, (field, metadata) -> {});
  }
}
