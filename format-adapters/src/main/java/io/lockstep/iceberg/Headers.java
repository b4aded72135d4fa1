package io.lockstep.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockstep.core.Json;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.schema.Partition;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewState;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;

/** Writes a model, and the guards, into the header of a {@link TableDocument}. */
final class Headers {
  static final String STATE = "lockstep.state";

  /** The N of the file that Lockstep wrote. A foreign commit copies it into file N + 1. */
  static final String VERSION = "lockstep.version";

  /** The manifest lists of expired snapshots that are yet to be deleted, by sequence number. */
  static final String EXPIRED = "lockstep.expired";

  private Headers() {}

  /** A copy of {@code old} that has the model's schema and partitioning as its current ones. */
  static ObjectNode shaped(ObjectNode old, TableModel model, Settings settings) {
    ObjectNode header = old.deepCopy();
    int formatVersion =
        Math.max(settings.get(Setting.ICEBERG_VERSION), old.path("format-version").asInt());
    header.put("format-version", formatVersion);
    Schema schema = model.presented(settings);
    ObjectNode schemaJson = Json.read(SchemaParser.toJson(schema), ObjectNode.class);
    header.put(
        "current-schema-id",
        findOrAdd(header.withArrayProperty("schemas"), "schema-id", schemaJson));
    freePartitionNames(header, schema);
    ObjectNode spec = Json.object();
    ArrayNode fields = spec.putArray("fields");
    header.put("last-partition-id", header.path("last-partition-id").asInt(999));
    for (Partition partition : model.partitions()) {
      fields.add(partitionField(header, partition, model.column(partition).fieldId(), schema));
    }
    header.put(
        "default-spec-id", findOrAdd(header.withArrayProperty("partition-specs"), "spec-id", spec));
    ObjectNode unsorted = Json.object();
    unsorted.putArray("fields");
    header.put(
        "default-sort-order-id",
        findOrAdd(header.withArrayProperty("sort-orders"), "order-id", unsorted));
    return header;
  }

  /** Stores the state, and keeps engines from writing to the view or deleting through it. */
  static void stamp(
      ObjectNode header,
      ViewContext context,
      ViewState state,
      long version,
      Map<Long, String> expired) {
    String location = Storages.published(context.ownFolder());
    Columns columns = state.model().columns();
    header
        .put("location", location)
        .put("last-updated-ms", Math.max(System.currentTimeMillis(), state.timeMillis()));
    header.put("last-column-id", Math.max(columns.lastId(), header.path("last-column-id").asInt()));
    header
        .withObjectProperty("properties")
        .put(TableProperties.GC_ENABLED, "false")
        // Iceberg refuses any commit to a file-system table that has this property.
        .put(TableProperties.WRITE_METADATA_LOCATION, location + "/metadata")
        // A REST or custom catalog writes a metadata file of its own
        // for each commit that it follows.
        .put(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true")
        .put(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "20")
        .put(TableProperties.DEFAULT_NAME_MAPPING, Json.write(nameMapping(columns, Columns.ROOT)))
        .put(STATE, Json.write(state))
        .put(VERSION, Long.toString(version))
        .put(EXPIRED, Json.write(expired))
        .remove(List.of(ViewState.XTABLE_CURSOR, TableProperties.WRITE_DATA_LOCATION));
  }

  static ObjectNode released(ObjectNode old, ViewContext context) {
    ObjectNode header = old.deepCopy();
    header
        .put("location", Storages.published(context.root()))
        .put("last-updated-ms", System.currentTimeMillis());
    header
        .withObjectProperty("properties")
        .remove(
            List.of(
                TableProperties.GC_ENABLED,
                TableProperties.WRITE_METADATA_LOCATION,
                STATE,
                VERSION,
                EXPIRED));
    return header;
  }

  /**
   * Readers bind even the old specs to the current schema, and refuse the table if a field of one
   * has the name of another column. Manifests know a field by its ID, so its name can change.
   */
  private static void freePartitionNames(ObjectNode header, Schema schema) {
    for (JsonNode field : header.path("partition-specs").findParents("source-id")) {
      NestedField namesake = schema.findField(field.path("name").asText());
      if (namesake != null && namesake.fieldId() != field.path("source-id").asInt()) {
        ((ObjectNode) field)
            .put("name", unusedName(namesake.name() + "_" + field.path("field-id"), schema));
      }
    }
  }

  private static String unusedName(String wanted, Schema schema) {
    return schema.caseInsensitiveFindField(wanted) == null
        ? wanted
        : unusedName(wanted + "_", schema);
  }

  private static ObjectNode partitionField(
      ObjectNode header, Partition partition, int sourceId, Schema schema) {
    String transform = partition.transform().icebergName();
    String name = schema.findField(sourceId).name();
    if (partition.transform() != Partition.Transform.IDENTITY) {
      name = unusedName(name + "_" + transform, schema);
    }
    ObjectNode field =
        Json.object().put("name", name).put("transform", transform).put("source-id", sourceId);
    for (JsonNode known : header.path("partition-specs").findParents("source-id")) {
      if (known.path("source-id").asInt() == sourceId
          && known.path("transform").asText().equals(transform)) {
        return field.put("field-id", known.path("field-id").asInt());
      }
    }
    int fieldId = header.path("last-partition-id").asInt() + 1;
    header.put("last-partition-id", fieldId);
    return field.put("field-id", fieldId);
  }

  private static int findOrAdd(ArrayNode known, String idName, ObjectNode wanted) {
    int nextId = 0;
    for (JsonNode item : known) {
      int id = item.path(idName).asInt();
      if (item.path("fields").equals(wanted.path("fields"))
          && item.path("identifier-field-ids").isEmpty()) {
        return id;
      }
      nextId = Math.max(nextId, id + 1);
    }
    known.add(wanted.put(idName, nextId));
    return nextId;
  }

  private static ArrayNode nameMapping(Columns columns, int parentId) {
    ArrayNode mapping = Json.MAPPER.createArrayNode();
    Map<Integer, ObjectNode> byId = new TreeMap<>();
    columns
        .namesIn(parentId)
        .forEach(
            (name, id) ->
                byId.computeIfAbsent(id, key -> Json.object().put("field-id", id))
                    .withArrayProperty("names")
                    .add(name));
    byId.forEach(
        (id, field) ->
            mapping.add(
                columns.namesIn(id).isEmpty()
                    ? field
                    : field.set("fields", nameMapping(columns, id))));
    return mapping;
  }
}
