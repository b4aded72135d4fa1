package io.lockstep.hudi.source;

import io.lockstep.core.Json;
import io.lockstep.core.schema.Columns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** Tells a writer which field IDs the next sync will give its columns. */
public final class FieldIds {
  private FieldIds() {}

  /**
   * The ID of each column path of a schema that is about to be written. Should a sync come to
   * another ID after all, it gives the file a stand-in.
   *
   * @param registry from {@link HudiTables#fieldIds}
   */
  public static Map<List<String>, Integer> assign(String registry, String avroSchemaJson) {
    Columns known = registry.isEmpty() ? Columns.NONE : Json.read(registry, Columns.class);
    Map<List<String>, Integer> ids = new HashMap<>();
    collect(
        known
            .evolve(AvroSchemas.convert(AvroSchemas.parse(avroSchemaJson), null))
            .schema()
            .asStruct(),
        List.of(),
        ids);
    return ids;
  }

  private static void collect(Type type, List<String> parent, Map<List<String>, Integer> ids) {
    for (NestedField field :
        type.isNestedType() ? type.asNestedType().fields() : List.<NestedField>of()) {
      List<String> path = Stream.concat(parent.stream(), Stream.of(field.name())).toList();
      ids.put(path, field.fieldId());
      collect(field.type(), path, ids);
    }
  }
}
