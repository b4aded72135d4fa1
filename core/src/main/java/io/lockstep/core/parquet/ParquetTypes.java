package io.lockstep.core.parquet;

import static org.apache.parquet.schema.Types.buildGroup;
import static org.apache.parquet.schema.Types.primitive;
import static org.apache.parquet.schema.Types.repeatedGroup;

import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types.PrimitiveBuilder;

/**
 * The Parquet layout that every reader takes: field IDs, three-level lists and microseconds. Unlike
 * Iceberg's own conversion it leaves names as they are, since Delta finds columns by name.
 */
final class ParquetTypes {
  private ParquetTypes() {}

  static MessageType of(Schema schema) {
    return new MessageType("table", List.of(fields(schema.asStruct())));
  }

  private static org.apache.parquet.schema.Type[] fields(Type type) {
    return type.asNestedType().fields().stream()
        .map(ParquetTypes::field)
        .toArray(org.apache.parquet.schema.Type[]::new);
  }

  private static org.apache.parquet.schema.Type field(NestedField field) {
    Repetition repetition = field.isOptional() ? Repetition.OPTIONAL : Repetition.REQUIRED;
    Type type = field.type();
    return switch (type.typeId()) {
      case STRUCT ->
          buildGroup(repetition).addFields(fields(type)).id(field.fieldId()).named(field.name());
      case LIST -> collection(field, repetition, LogicalTypeAnnotation.listType(), "list");
      case MAP -> collection(field, repetition, LogicalTypeAnnotation.mapType(), "key_value");
      default -> scalar(type, repetition).id(field.fieldId()).named(field.name());
    };
  }

  private static GroupType collection(
      NestedField field, Repetition repetition, LogicalTypeAnnotation label, String entry) {
    return buildGroup(repetition)
        .as(label)
        .addField(repeatedGroup().addFields(fields(field.type())).named(entry))
        .id(field.fieldId())
        .named(field.name());
  }

  private static PrimitiveBuilder<PrimitiveType> scalar(Type type, Repetition repetition) {
    if (type instanceof Types.DecimalType decimal) {
      return primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
          .length(TypeUtil.decimalRequiredBytes(decimal.precision()))
          .as(LogicalTypeAnnotation.decimalType(decimal.scale(), decimal.precision()));
    } else if (type instanceof Types.TimestampType timestamp) {
      return primitive(PrimitiveTypeName.INT64, repetition)
          .as(
              LogicalTypeAnnotation.timestampType(
                  timestamp.shouldAdjustToUTC(), LogicalTypeAnnotation.TimeUnit.MICROS));
    }
    return switch (type.typeId()) {
      case BOOLEAN -> primitive(PrimitiveTypeName.BOOLEAN, repetition);
      case INTEGER -> primitive(PrimitiveTypeName.INT32, repetition);
      case DATE ->
          primitive(PrimitiveTypeName.INT32, repetition).as(LogicalTypeAnnotation.dateType());
      case LONG -> primitive(PrimitiveTypeName.INT64, repetition);
      case FLOAT -> primitive(PrimitiveTypeName.FLOAT, repetition);
      case DOUBLE -> primitive(PrimitiveTypeName.DOUBLE, repetition);
      case STRING ->
          primitive(PrimitiveTypeName.BINARY, repetition).as(LogicalTypeAnnotation.stringType());
      case BINARY -> primitive(PrimitiveTypeName.BINARY, repetition);
      case FIXED ->
          primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
              .length(((Types.FixedType) type).length());
      default -> throw new IllegalArgumentException("No view has a column of type " + type);
    };
  }
}
