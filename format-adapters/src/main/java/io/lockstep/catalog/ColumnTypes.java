package io.lockstep.catalog;

import static java.util.stream.Collectors.joining;

import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Spells a column's type as Hive and Spark SQL do. */
final class ColumnTypes {
  private ColumnTypes() {}

  /** Hive has one timestamp type, and engines take the real one from the table's own metadata. */
  static String hive(Type type) {
    return spell(type, "timestamp");
  }

  static String spark(Type type) {
    return spell(type, "timestamp_ntz");
  }

  private static String spell(Type type, String zoneless) {
    return switch (type.typeId()) {
      case BOOLEAN, FLOAT, DOUBLE, DATE -> type.toString();
      case INTEGER -> "int";
      case LONG -> "bigint";
      case TIMESTAMP -> ((Types.TimestampType) type).shouldAdjustToUTC() ? "timestamp" : zoneless;
      case TIMESTAMP_NANO -> "timestamp";
      case BINARY, FIXED -> "binary";
      case DECIMAL -> type.toString().replace(" ", "");
      case LIST -> "array<" + spell(type.asListType().elementType(), zoneless) + ">";
      case MAP ->
          "map<%s,%s>"
              .formatted(
                  spell(type.asMapType().keyType(), zoneless),
                  spell(type.asMapType().valueType(), zoneless));
      case STRUCT ->
          type.asStructType().fields().stream()
              .map(field -> plain(field.name()) + ":" + spell(field.type(), zoneless))
              .collect(joining(",", "struct<", ">"));
      default -> "string";
    };
  }

  /** Hive's type parser knows no quoting, and a type that it cannot parse hides the whole table. */
  private static String plain(String fieldName) {
    return fieldName.replaceAll("[^\\p{L}\\p{N}_]", "_");
  }
}
