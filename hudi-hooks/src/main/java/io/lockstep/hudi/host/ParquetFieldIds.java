package io.lockstep.hudi.host;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Puts field IDs on a Parquet schema. */
final class ParquetFieldIds {
  private final Map<List<String>, Integer> ids;
  private boolean isComplete = true;

  private ParquetFieldIds(Map<List<String>, Integer> ids) {
    this.ids = ids;
  }

  /**
   * The schema with an ID on every column, or unchanged if one has none: readers match by name only
   * in a file that has no ID at all.
   */
  static MessageType stamp(MessageType file, Map<List<String>, Integer> ids) {
    ParquetFieldIds stamper = new ParquetFieldIds(ids);
    List<Type> fields = stamper.fieldsOf(file, Collections.emptyList());
    return stamper.isComplete ? new MessageType(file.getName(), fields) : file;
  }

  /** Whether a list's repeated field is the element itself, by Parquet's compatibility rules. */
  static boolean isElement(Type repeated) {
    return repeated.isPrimitive()
        || repeated.asGroupType().getFieldCount() > 1
        || repeated.getName().equals("array");
  }

  private List<Type> fieldsOf(GroupType struct, List<String> path) {
    List<Type> fields = new ArrayList<>();
    for (Type field : struct.getFields()) {
      fields.add(column(field, path, field.getName()));
    }
    return fields;
  }

  private Type column(Type type, List<String> parent, String name) {
    List<String> path = new ArrayList<>(parent);
    path.add(name);
    Integer id = ids.get(path);
    if (id == null) {
      isComplete = false;
      return type;
    }
    return (type.isPrimitive() ? type : children(type.asGroupType(), path)).withId(id);
  }

  private GroupType children(GroupType group, List<String> path) {
    LogicalTypeAnnotation annotation = group.getLogicalTypeAnnotation();
    if (LogicalTypeAnnotation.mapType().equals(annotation)) {
      GroupType entry = group.getType(0).asGroupType();
      return group.withNewFields(
          entry.withNewFields(
              column(entry.getType(0), path, "key"), column(entry.getType(1), path, "value")));
    }
    if (!LogicalTypeAnnotation.listType().equals(annotation)) {
      return group.withNewFields(fieldsOf(group, path));
    }
    Type repeated = group.getType(0);
    if (isElement(repeated)) {
      return group.withNewFields(column(repeated, path, "element"));
    }
    GroupType wrapper = repeated.asGroupType();
    return group.withNewFields(wrapper.withNewFields(column(wrapper.getType(0), path, "element")));
  }
}
