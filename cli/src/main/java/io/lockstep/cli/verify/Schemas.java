package io.lockstep.cli.verify;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** Compares schemas by names, order and types. */
final class Schemas {
  private Schemas() {}

  static List<String> differences(Schema expected, Schema found) {
    Map<String, String> wanted = flatten(expected);
    Map<String, String> actual = flatten(found);
    List<String> differences = new ArrayList<>();
    for (String column : Sets.union(wanted.keySet(), actual.keySet())) {
      if (!Objects.equals(wanted.get(column), actual.get(column))) {
        differences.add(
            "Column `%s` is %s, and in Hudi it is %s."
                .formatted(
                    column,
                    actual.getOrDefault(column, "absent"),
                    wanted.getOrDefault(column, "absent")));
      }
    }
    if (differences.isEmpty() && !Iterables.elementsEqual(wanted.keySet(), actual.keySet())) {
      differences.add("The columns are in another order than Hudi's.");
    }
    return differences;
  }

  private static Map<String, String> flatten(Schema schema) {
    Map<String, String> types = new LinkedHashMap<>();
    flatten("", schema.columns(), types);
    return types;
  }

  private static void flatten(String prefix, List<NestedField> fields, Map<String, String> types) {
    for (NestedField field : fields) {
      Type type = field.type();
      if (type.isNestedType()) {
        types.put(prefix + field.name(), type.typeId().name().toLowerCase(Locale.ROOT));
        flatten(prefix + field.name() + ".", type.asNestedType().fields(), types);
      } else {
        // Delta has no bytes of a fixed length.
        types.put(
            prefix + field.name(), type.typeId() == Type.TypeID.FIXED ? "binary" : type.toString());
      }
    }
  }
}
