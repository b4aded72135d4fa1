package io.lockstep.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import io.lockstep.core.Json;
import io.lockstep.core.schema.SparkJson;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Writes a schema in Delta's JSON form. */
final class DeltaSchemas {
  private DeltaSchemas() {}

  /**
   * With {@code physical}, the columns under the names in the files, if readers see other names.
   */
  static String toJson(Schema presented, @Nullable Schema physical) {
    SparkJson json =
        new SparkJson(
            CaseFormat.LOWER_CAMEL, (field, metadata) -> annotate(field, physical, metadata));
    return Json.write(json.type(presented.asStruct()));
  }

  static boolean hasZonelessTimestamps(Schema schema) {
    return TypeUtil.find(schema, Types.TimestampType.withoutZone()::equals) != null;
  }

  static boolean hasDefaults(Schema schema) {
    return TypeUtil.indexById(schema.asStruct()).values().stream()
        .anyMatch(field -> defaultOf(field) != null);
  }

  private static void annotate(NestedField field, @Nullable Schema physical, ObjectNode metadata) {
    if (defaultOf(field) != null) {
      metadata.put("CURRENT_DEFAULT", defaultOf(field));
    }
    if (physical != null) {
      metadata.put("delta.columnMapping.id", field.fieldId());
      metadata.put("delta.columnMapping.physicalName", physical.findField(field.fieldId()).name());
    }
  }

  /** The default as a SQL literal. */
  private static @Nullable String defaultOf(NestedField field) {
    Object value = field.writeDefault();
    if (value instanceof CharSequence text) {
      return "'" + text.toString().replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
    return value == null ? null : value.toString();
  }
}
