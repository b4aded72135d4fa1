package io.lockstep.core.schema;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import io.lockstep.core.Json;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * The views' columns and field IDs, under the source's names. Stored with every version.
 *
 * @param names for each parent's ID ({@link #ROOT} at the top), the ID that each name stands for in
 *     files without IDs. It keeps old names and dropped columns, which old files still hold.
 * @param sourceIds our ID for each stable ID that the source has had; empty if it has none
 * @param era grows with each change after which published files must be looked at again
 */
public record Columns(
    Fields fields,
    int lastId,
    Map<Integer, Map<String, Integer>> names,
    Map<Integer, Integer> sourceIds,
    Set<Integer> millis,
    Set<String> meta,
    int era)
    implements Serializable {
  public static final int ROOT = 0;
  public static final Columns NONE =
      new Columns(new Fields(new Schema()), 0, Map.of(), Map.of(), Set.of(), Set.of(), 0);

  /** Continues the field IDs of a table that another tool began. */
  public static Columns inherit(Schema schema, int lastId) {
    Map<Integer, Map<String, Integer>> names = new TreeMap<>();
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    TypeUtil.indexById(schema.asStruct())
        .forEach(
            (id, field) ->
                names
                    .computeIfAbsent(parents.getOrDefault(id, ROOT), parent -> new TreeMap<>())
                    .put(field.name(), id));
    return new Columns(new Fields(schema), lastId, names, Map.of(), Set.of(), Set.of(), 0);
  }

  public Schema schema() {
    return fields.schema();
  }

  /**
   * These columns after the source changed to {@code source}. The same input gives the same IDs.
   */
  public Columns evolve(SourceSchema source) {
    Columns evolved = new Evolution(this, source).result();
    return evolved.equals(this) ? this : evolved;
  }

  /** These columns, each linked to the stable ID that the source has for the same name. */
  public Columns linkedTo(Schema identified) {
    Map<Integer, Integer> links = new TreeMap<>();
    TypeUtil.indexNameById(schema().asStruct())
        .forEach(
            (id, name) -> {
              NestedField theirs = identified.findField(name);
              if (theirs != null) {
                links.put(theirs.fieldId(), id);
              }
            });
    return new Columns(fields, lastId, names, links, millis, meta, era);
  }

  /** These columns, knowing also the names in a file that were not known yet. */
  public Columns admit(List<FileName> fileNames) {
    NameBook book = new NameBook(this);
    book.admit(ROOT, fileNames);
    return book.names().equals(names)
        ? this
        : new Columns(fields, book.lastId(), book.names(), sourceIds, millis, meta, era);
  }

  /** Whether a reader that goes by field IDs, or else by {@link #names}, reads the file rightly. */
  public boolean identifies(List<FileName> fileNames) {
    return identifies(ROOT, fileNames, fileNames.stream().anyMatch(FileName::carriesIds));
  }

  /** Whether a name stands for another column than it did, so that older versions read wrongly. */
  public boolean reusesNamesOf(Columns earlier) {
    return earlier.names.entrySet().stream()
        .anyMatch(
            parent ->
                !namesIn(parent.getKey()).entrySet().containsAll(parent.getValue().entrySet()));
  }

  /** Of the source's bookkeeping columns only the first, the commit time, is worth filtering on. */
  public boolean isWorthStats(int id) {
    return !meta.contains(schema().findColumnName(id)) || schema().columns().get(0).fieldId() == id;
  }

  public Map<String, Integer> namesIn(int parentId) {
    return names.getOrDefault(parentId, Map.of());
  }

  private boolean identifies(int parentId, List<FileName> fileNames, boolean byId) {
    for (FileName name : fileNames) {
      Integer seen = byId ? name.writtenId() : namesIn(parentId).get(name.name());
      if (seen == null) {
        return false;
      }
      boolean right =
          name.columnId() == null
              ? seen <= lastId && schema().findField(seen) == null
              : seen.equals(name.columnId()) && identifies(seen, name.children(), byId);
      if (!right) {
        return false;
      }
    }
    return true;
  }

  /** A schema that compares by value and is stored in Iceberg's JSON form. */
  public record Fields(Schema schema) implements Serializable {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Fields parse(JsonNode json) {
      return new Fields(SchemaParser.fromJson(json));
    }

    @JsonValue
    JsonNode toJson() {
      return Json.read(SchemaParser.toJson(schema), JsonNode.class);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Fields that && schema.sameSchema(that.schema);
    }

    @Override
    public int hashCode() {
      return schema.asStruct().hashCode();
    }
  }
}
