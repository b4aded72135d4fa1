package io.lockstep.it.views;

import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * A column of a randomly drawn table.
 *
 * @param values SQL expressions, each of which may be cast to the type
 */
record DrawnColumn(String name, String type, List<String> values) {
  private static final List<DrawnColumn> KINDS =
      List.of(
          kind("INT", "0", "-1", "2147483647", "-2147483648"),
          kind("BIGINT", "0", "7", "9223372036854775807"),
          kind("BOOLEAN", "true", "false"),
          kind("DATE", "'1970-01-01'", "'1969-12-31'", "'2024-02-29'"),
          kind("STRING", "'a'", "'New York'", "'Zoë'", "'a-b'"),
          kind(
              "STRING",
              "''",
              "'z'",
              "repeat('😀', 40)",
              "repeat('z', 5000)",
              "concat(repeat('a', 32), 'b')"),
          kind("FLOAT", "1.5", "'NaN'", "-3.25", "'Infinity'"),
          kind("DOUBLE", "0.1", "'NaN'", "0", "'-Infinity'", "1e300"),
          kind("DECIMAL(5, 2)", "-8", "0", "999.99"),
          kind("DECIMAL(15, 3)", "-123456789012.345", "1"),
          kind("DECIMAL(38, 10)", "'-1234567890123456789012345678.0123456789'", "1"),
          kind(
              "TIMESTAMP",
              "'1969-12-31 23:59:59.999999'",
              "'2024-02-29 12:00:00.000501'",
              "'2024-02-29 12:00:00'"),
          kind("TIMESTAMP_NTZ", "'2024-02-29 12:00:00.000501'", "'1950-01-01 00:00:00'"),
          kind("BINARY", "X''", "X'00FF'"),
          kind("ARRAY<INT>", "array()", "array(1)", "array(1, 2, 3)"),
          kind(
              "ARRAY<STRUCT<k: STRING, v: ARRAY<BIGINT>>>",
              "array(struct('a', array(1, 2)), struct(NULL, array()))",
              "array()"),
          kind("MAP<STRING, DECIMAL(9, 2)>", "map('a', 1.5, 'b', NULL)", "map('c', 0)"),
          kind(
              "STRUCT<n: INT, inner: STRUCT<at: TIMESTAMP>>",
              "struct(1, struct('2020-01-01'))",
              "struct(NULL, NULL)"));

  /** The first kinds, whose values a folder's name gives back exactly. */
  private static final int PARTITION_KINDS = 5;

  /**
   * A timestamp without zone ends Hudi's schema-on-read, and then Hudi fails on changed columns.
   */
  static DrawnColumn any(String name, Random random, boolean schemaOnRead) {
    DrawnColumn kind = KINDS.get(random.nextInt(KINDS.size()));
    return schemaOnRead && kind.type.equals("TIMESTAMP_NTZ")
        ? any(name, random, true)
        : kind.named(name);
  }

  static DrawnColumn forPartition(String name, Random random) {
    return KINDS.get(random.nextInt(PARTITION_KINDS)).named(name);
  }

  DrawnColumn named(String newName) {
    return new DrawnColumn(newName, type, values);
  }

  /** One of the values, or null for the index just past them. */
  String value(int index) {
    int wrapped = index % (values.size() + 1);
    return "CAST(%s AS %s)"
        .formatted(wrapped == values.size() ? "NULL" : values.get(wrapped), type);
  }

  /** A type that Hudi lets this column change to, if any. */
  Optional<DrawnColumn> changed(Random random) {
    List<String> types =
        switch (type) {
          case "INT" -> List.of("BIGINT", "STRING", "DOUBLE");
          case "BIGINT", "DATE" -> List.of("STRING");
          case "FLOAT" -> List.of("DOUBLE");
          case "DECIMAL(5, 2)" -> List.of("DECIMAL(20, 2)");
          default -> List.of();
        };
    return types.isEmpty()
        ? Optional.empty()
        : Optional.of(new DrawnColumn(name, types.get(random.nextInt(types.size())), values));
  }

  String filter(Random random) {
    String value = value(random.nextInt(values.size()));
    if (type.contains("<") || random.nextInt(4) == 0 || value.contains("NaN")) {
      return name + (random.nextBoolean() ? " IS NULL" : " IS NOT NULL");
    }
    return name + List.of(" = ", " >= ", " < ").get(random.nextInt(3)) + value;
  }

  private static DrawnColumn kind(String type, String... values) {
    return new DrawnColumn("", type, List.of(values));
  }
}
