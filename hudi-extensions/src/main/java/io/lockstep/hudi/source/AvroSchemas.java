package io.lockstep.hudi.source;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.lockstep.core.Json;
import io.lockstep.core.LockstepException;
import io.lockstep.core.schema.SourceSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Converts a table's Avro schema to the types that Hudi's Spark reader shows. */
final class AvroSchemas {
  static final List<String> META_COLUMNS =
      List.of(
          "_hoodie_commit_time",
          "_hoodie_commit_seqno",
          "_hoodie_record_key",
          "_hoodie_partition_path",
          "_hoodie_file_name");

  private static final int MOST_DECIMAL_DIGITS = 38;

  /** Above any of Hudi's own field IDs. */
  private static final int FIRST_MADE_UP_ID = 1 << 30;

  private final Set<Integer> millis = new HashSet<>();
  private final Set<String> enclosing = new HashSet<>();
  private int nextId = FIRST_MADE_UP_ID;

  private AvroSchemas() {}

  /** Hudi's older releases accept names and defaults that Avro's newer ones would not. */
  static Schema parse(String json) {
    return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false).parse(json);
  }

  /**
   * Converts a record.
   *
   * @param identified the same columns under Hudi's field IDs, if the table has them
   */
  static SourceSchema convert(Schema record, org.apache.iceberg.@Nullable Schema identified) {
    AvroSchemas converter = new AvroSchemas();
    StructType columns =
        converter.record(record, identified == null ? null : identified.asStruct());
    return new SourceSchema(
        new org.apache.iceberg.Schema(columns.fields()),
        identified != null,
        converter.millis,
        new TreeSet<>(META_COLUMNS));
  }

  /**
   * A record with the named fields: its own, or an optional string for a name that it lacks. This
   * goes through JSON, since only a parser can be told to accept any name.
   */
  static Schema withFields(Schema record, Collection<String> names) {
    ObjectNode json = Json.read(record.toString(), ObjectNode.class);
    Map<String, JsonNode> stored =
        Maps.uniqueIndex(json.path("fields"), field -> field.path("name").asText());
    ArrayNode wanted = json.putArray("fields");
    for (String name : names) {
      ObjectNode added = Json.object().put("name", name).putNull("default");
      added.putArray("type").add("null").add("string");
      wanted.add(stored.getOrDefault(name, added));
    }
    return parse(json.toString());
  }

  static List<String> names(Schema record) {
    return Lists.transform(record.getFields(), Schema.Field::name);
  }

  /** The branches of a union but null; any other schema by itself. */
  static List<Schema> branches(Schema schema) {
    return schema.isUnion()
        ? schema.getTypes().stream().filter(type -> type.getType() != Schema.Type.NULL).toList()
        : List.of(schema);
  }

  static String logicalType(Schema schema) {
    return Strings.nullToEmpty(schema.getProp("logicalType"));
  }

  static boolean countsMillis(Schema schema) {
    return logicalType(schema).endsWith("timestamp-millis");
  }

  private StructType record(Schema record, @Nullable Type identified) {
    if (!enclosing.add(record.getFullName())) {
      throw new LockstepException(
          "Cannot publish the recursive type " + record.getFullName() + ". Give it a fixed depth.");
    }
    List<NestedField> fields = new ArrayList<>();
    for (Schema.Field field : record.getFields()) {
      NestedField known =
          identified instanceof StructType struct ? struct.field(field.name()) : null;
      NestedField converted = field(field.name(), field.schema(), known);
      fields.add(
          NestedField.from(converted)
              .withDoc(Strings.emptyToNull(field.doc()))
              .withWriteDefault(defaultOf(field, converted.type()))
              .build());
    }
    enclosing.remove(record.getFullName());
    return StructType.of(fields);
  }

  private NestedField field(String name, Schema schema, @Nullable NestedField known) {
    int id = known != null ? known.fieldId() : nextId++;
    List<Schema> branches = branches(schema);
    if (branches.size() > 1) {
      return NestedField.optional(
          id,
          name,
          StructType.of(
              IntStream.range(0, branches.size())
                  .mapToObj(i -> field("member" + i, branches.get(i), null))
                  .toList()));
    }
    Schema only = branches.isEmpty() ? Schema.create(Schema.Type.NULL) : branches.get(0);
    if (countsMillis(only)) {
      millis.add(id);
    }
    return NestedField.optional(id, name, type(name, only, known == null ? null : known.type()));
  }

  private Type type(String name, Schema schema, @Nullable Type known) {
    if (schema.getType() == Schema.Type.RECORD) {
      return record(schema, known);
    } else if (schema.getType() == Schema.Type.ARRAY) {
      NestedField element =
          field(
              name,
              schema.getElementType(),
              known instanceof Types.ListType list ? list.fields().get(0) : null);
      return Types.ListType.ofOptional(element.fieldId(), element.type());
    } else if (schema.getType() == Schema.Type.MAP) {
      int keyId = known instanceof Types.MapType map ? map.keyId() : nextId++;
      NestedField value =
          field(
              name,
              schema.getValueType(),
              known instanceof Types.MapType map ? map.fields().get(1) : null);
      return Types.MapType.ofOptional(keyId, value.fieldId(), Types.StringType.get(), value.type());
    } else if (logicalType(schema).equals("vector")) {
      return Types.ListType.ofOptional(nextId++, vectorElement(schema));
    }
    return primitive(name, schema);
  }

  /** Times of day and nanosecond timestamps stay numbers, as Delta has no type for them. */
  static Type primitive(String name, Schema schema) {
    String logical = logicalType(schema);
    if (logical.equals("decimal")) {
      int precision = ((Number) schema.getObjectProp("precision")).intValue();
      if (precision > MOST_DECIMAL_DIGITS) {
        throw new LockstepException(
            "Cannot publish column `%s`: Iceberg and Delta allow %d decimal digits, not %d. Store it as a string."
                .formatted(name, MOST_DECIMAL_DIGITS, precision));
      }
      return Types.DecimalType.of(
          precision, schema.getObjectProp("scale") instanceof Number scale ? scale.intValue() : 0);
    }
    return switch (schema.getType()) {
      case BOOLEAN -> Types.BooleanType.get();
      case INT -> logical.equals("date") ? Types.DateType.get() : Types.IntegerType.get();
      case LONG ->
          switch (logical) {
            case "timestamp-millis", "timestamp-micros" -> Types.TimestampType.withZone();
            case "local-timestamp-millis", "local-timestamp-micros" ->
                Types.TimestampType.withoutZone();
            default -> Types.LongType.get();
          };
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case BYTES -> Types.BinaryType.get();
      case FIXED -> Types.FixedType.ofLength(schema.getFixedSize());
      default -> Types.StringType.get();
    };
  }

  private static Type vectorElement(Schema vector) {
    return switch (requireNonNullElse(vector.getProp("elementType"), "FLOAT")
        .toUpperCase(Locale.ROOT)) {
      case "FLOAT" -> Types.FloatType.get();
      case "DOUBLE" -> Types.DoubleType.get();
      default -> Types.IntegerType.get();
    };
  }

  /**
   * Old files show null for a column that they lack, in Hudi too, so a default is only for writing.
   */
  private static @Nullable Literal<?> defaultOf(Schema.Field field, Type type) {
    boolean plain =
        switch (type.typeId()) {
          case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, STRING -> true;
          default -> false;
        };
    Object value = plain && field.hasDefaultValue() ? field.defaultVal() : null;
    boolean usable =
        value instanceof String
            || value instanceof Boolean
            || (value instanceof Number number && Double.isFinite(number.doubleValue()));
    return usable ? Expressions.lit(value).to(type) : null;
  }
}
