package io.lockstep.hudi.source;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.lockstep.core.Json;
import io.lockstep.core.storage.Storage;
import java.io.IOException;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** The schemas of a table with schema-on-read. Only their names and Hudi's IDs matter here. */
final class SchemaHistory {
  private static final Pattern FILE = Pattern.compile("(\\d+)(_\\d+)?\\.schemacommit");
  private static final Cache<JsonNode, Schema> PARSED =
      CacheBuilder.newBuilder().maximumSize(1_000).softValues().build();

  private SchemaHistory() {}

  /**
   * The schemas by the instant that they began at, as far back as an instant needs.
   *
   * @param current the table's internal schema; empty if it has none
   */
  static NavigableMap<String, Schema> since(HudiTable table, String current, String instant)
      throws IOException {
    NavigableMap<String, Schema> history = new TreeMap<>();
    if (current.isEmpty()) {
      return history;
    }
    JsonNode newest = Json.MAPPER.readTree(current);
    String newestVersion = newest.path("version_id").asText();
    if (instant.compareTo(newestVersion) < 0) {
      for (JsonNode older : read(table).path("schemas")) {
        history.put(older.path("version_id").asText(), parse(older));
      }
      history.tailMap(newestVersion).clear();
    }
    history.put(newestVersion, parse(newest));
    return history;
  }

  /**
   * An instant from before schema-on-read was switched on has the first schema that was recorded.
   */
  static Schema at(NavigableMap<String, Schema> history, String instant) {
    return requireNonNullElse(history.floorEntry(instant), history.firstEntry()).getValue();
  }

  static Schema parse(JsonNode schema) {
    return PARSED
        .asMap()
        .computeIfAbsent(schema, key -> new Schema(type(schema).asStructType().fields()));
  }

  /** Each file holds the whole history up to its own commit. */
  private static JsonNode read(HudiTable table) throws IOException {
    Storage storage = table.environment().storage();
    String folder = table.config().basePath() + "/.hoodie/.schema";
    Optional<String> newest =
        storage.list(folder).stream()
            .map(file -> FILE.matcher(file.name()))
            .filter(
                name ->
                    name.matches()
                        && (table.timeline().isCompleted(name.group(1))
                            || table.timeline().isArchived(name.group(1))))
            .map(Matcher::group)
            .max(Comparator.naturalOrder());
    return newest.isEmpty()
        ? Json.object()
        : Json.MAPPER.readTree(storage.read(folder + "/" + newest.get()));
  }

  private static Type type(JsonNode json) {
    return switch (json.path("type").asText()) {
      case "record" ->
          StructType.of(
              json.path("fields")
                  .valueStream()
                  .map(
                      field ->
                          NestedField.optional(
                              field.path("id").asInt(),
                              field.path("name").asText(),
                              type(field.path("type"))))
                  .toList());
      case "array" ->
          Types.ListType.ofOptional(json.path("element_id").asInt(), type(json.path("element")));
      case "map" ->
          Types.MapType.ofOptional(
              json.path("key_id").asInt(),
              json.path("value_id").asInt(),
              type(json.path("key")),
              type(json.path("value")));
      default -> Types.BinaryType.get();
    };
  }
}
