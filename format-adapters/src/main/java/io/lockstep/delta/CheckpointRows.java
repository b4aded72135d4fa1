package io.lockstep.delta;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockstep.core.Json;
import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.RowReader;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet checkpoint, and their conversion to and from actions. */
final class CheckpointRows {
  private static final Type STRING = Types.StringType.get();
  private static final Type INT = Types.IntegerType.get();
  private static final Type LONG = Types.LongType.get();
  private static final Type BOOLEAN = Types.BooleanType.get();
  private static final Type STRINGS = Types.ListType.ofOptional(0, STRING);
  private static final Type MAP = Types.MapType.ofOptional(0, 0, STRING, STRING);

  private static final StructType VECTOR =
      struct(
          field("storageType", STRING),
          field("pathOrInlineDv", STRING),
          field("offset", INT),
          field("sizeInBytes", INT),
          field("cardinality", LONG));

  /** The first three are found by position. */
  private static final List<NestedField> ADD =
      List.of(
          field("path", STRING),
          field("tags", MAP),
          field("deletionVector", VECTOR),
          field("partitionValues", MAP),
          field("size", LONG),
          field("modificationTime", LONG),
          field("dataChange", BOOLEAN));

  /** Everything. */
  static final Columns WHOLE =
      columns(Stream.concat(ADD.stream(), Stream.of(field("stats", STRING))).toList());

  /** Enough to remove a file, at a fraction of the bytes. */
  static final Columns WITHOUT_STATS = columns(ADD);

  private CheckpointRows() {}

  static void read(
      ViewContext context, String path, long sizeBytes, Columns columns, Consumer<Row> rows)
      throws IOException {
    try (RowReader reader =
        RowReader.open(
            context.environment(),
            RowReader.Range.whole(path, sizeBytes),
            null,
            columns,
            column -> true)) {
      for (Row row = reader.next(); row != null; row = reader.next()) {
        rows.accept(row);
      }
    }
  }

  /** As {@link Action#key}; null unless the row adds a file. */
  static @Nullable String key(Row row) {
    Row add = (Row) row.get(0);
    if (add == null) {
      return null;
    }
    Object tagged = add.get(1) instanceof Map<?, ?> tags ? tags.get(Action.GROUP_TAG) : null;
    return (String) (tagged != null ? tagged : add.get(0));
  }

  /** As {@link Action#identity}, for a row that adds a file. */
  static String identity(Row row) {
    Row add = (Row) requireNonNull(row.get(0));
    return Action.identity(
        String.valueOf(add.get(0)),
        add.get(2) instanceof Row vector ? String.valueOf(vector.get(1)) : "");
  }

  static Row toRow(Action action) {
    ObjectNode body =
        action.isAdd()
            ? Json.object().<ObjectNode>setAll(action.body()).put("dataChange", false)
            : action.body();
    return (Row)
        requireNonNull(toValue(Json.object().set(action.type(), body), WHOLE.schema().asStruct()));
  }

  /** Empty for a kind of action that we do not read. */
  static Optional<Action> toAction(Row row, Columns columns) {
    return Optional.of(toJson(row, columns.schema().asStruct()))
        .filter(line -> !line.isEmpty())
        .map(Action::of);
  }

  private static @Nullable Object toValue(@Nullable JsonNode json, Type type) {
    if (json == null || json.isNull()) {
      return null;
    }
    return switch (type.typeId()) {
      case STRUCT ->
          Row.of(
              type.asStructType().fields().stream()
                  .map(field -> toValue(json.get(field.name()), field.type()))
                  .toArray());
      case LIST -> json.valueStream().map(JsonNode::asText).toList();
      case MAP -> {
        Map<String, @Nullable String> map = new LinkedHashMap<>();
        json.forEachEntry((key, value) -> map.put(key, value.textValue()));
        yield map;
      }
      case INTEGER -> json.asInt();
      case LONG -> json.asLong();
      case BOOLEAN -> json.asBoolean();
      default -> json.asText();
    };
  }

  private static JsonNode toJson(Object value, Type type) {
    if (!(value instanceof Row row)) {
      return value instanceof String text
          ? JsonNodeFactory.instance.textNode(text)
          : Json.MAPPER.valueToTree(value);
    }
    ObjectNode json = Json.object();
    List<NestedField> fields = type.asStructType().fields();
    for (int i = 0; i < fields.size(); i++) {
      Object child = row.get(i);
      if (child != null) {
        json.set(fields.get(i).name(), toJson(child, fields.get(i).type()));
      }
    }
    return json;
  }

  /** Removed files are not kept: only VACUUM needs them, and it is locked out. */
  private static Columns columns(List<NestedField> add) {
    StructType actions =
        struct(
            field(Action.ADD, StructType.of(add)),
            field(
                Action.REMOVE,
                struct(
                    field("path", STRING),
                    field("deletionTimestamp", LONG),
                    field("dataChange", BOOLEAN))),
            field(
                "txn",
                struct(field("appId", STRING), field("version", LONG), field("lastUpdated", LONG))),
            field(
                Action.METADATA,
                struct(
                    field("id", STRING),
                    field("name", STRING),
                    field("description", STRING),
                    field("format", struct(field("provider", STRING), field("options", MAP))),
                    field("schemaString", STRING),
                    field("partitionColumns", STRINGS),
                    field("configuration", MAP),
                    field("createdTime", LONG))),
            field(
                Action.PROTOCOL,
                struct(
                    field("minReaderVersion", INT),
                    field("minWriterVersion", INT),
                    field("readerFeatures", STRINGS),
                    field("writerFeatures", STRINGS))));
    AtomicInteger lastId = new AtomicInteger();
    Schema schema =
        new Schema(
            TypeUtil.assignFreshIds(actions, lastId::incrementAndGet).asStructType().fields());
    return Columns.inherit(schema, lastId.get());
  }

  private static StructType struct(NestedField... fields) {
    return StructType.of(fields);
  }

  private static NestedField field(String name, Type type) {
    return NestedField.optional(0, name, type);
  }
}
