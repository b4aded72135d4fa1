package io.lockstep.hudi.host;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/**
 * Rewrites the lists of a Parquet schema in the standard layout. The rest stays as Hudi converted
 * it, since each version has its own converter.
 */
final class ThreeLevelLists {
  private ThreeLevelLists() {}

  /** Converts {@code file}, which was derived from {@code avro} with either layout. */
  static MessageType of(MessageType file, Schema avro) {
    return new MessageType(file.getName(), convert(file, avro).asGroupType().getFields());
  }

  private static Type convert(Type type, Schema avro) {
    if (type.isPrimitive()) {
      return type;
    }
    GroupType group = type.asGroupType();
    switch (avro.getType()) {
      case UNION:
        List<Schema> branches =
            avro.getTypes().stream()
                .filter(branch -> branch.getType() != Schema.Type.NULL)
                .collect(Collectors.toList());
        return branches.size() == 1 ? convert(group, branches.get(0)) : members(group, branches);
      case RECORD:
        return members(
            group,
            group.getFields().stream()
                .map(field -> avro.getField(field.getName()).schema())
                .collect(Collectors.toList()));
      case MAP:
        GroupType entry = group.getType(0).asGroupType();
        Type value = convert(entry.getType(1), avro.getValueType());
        return group.withNewFields(entry.withNewFields(entry.getType(0), value));
      case ARRAY:
        return list(group, avro.getElementType());
      default:
        return group;
    }
  }

  private static GroupType members(GroupType group, List<Schema> schemas) {
    List<Type> fields = new ArrayList<>();
    for (int i = 0; i < schemas.size(); i++) {
      fields.add(convert(group.getType(i), schemas.get(i)));
    }
    return group.withNewFields(fields);
  }

  private static GroupType list(GroupType list, Schema avroElement) {
    Type repeated = list.getType(0);
    Type element =
        ParquetFieldIds.isElement(repeated) ? repeated : repeated.asGroupType().getType(0);
    Repetition repetition = avroElement.isNullable() ? Repetition.OPTIONAL : Repetition.REQUIRED;
    return list.withNewFields(
        new GroupType(
            Repetition.REPEATED, "list", asElement(convert(element, avroElement), repetition)));
  }

  private static Type asElement(Type type, Repetition repetition) {
    if (type.isPrimitive()) {
      PrimitiveType primitive = type.asPrimitiveType();
      return Types.primitive(primitive.getPrimitiveTypeName(), repetition)
          .length(primitive.getTypeLength())
          .as(type.getLogicalTypeAnnotation())
          .named("element");
    }
    return Types.buildGroup(repetition)
        .as(type.getLogicalTypeAnnotation())
        .addFields(type.asGroupType().getFields().toArray(new Type[0]))
        .named("element");
  }
}
