package io.lockstep.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockstep.catalog.GlueSdk.Refusal;
import io.lockstep.catalog.MetastoreTable.Column;
import io.lockstep.core.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.exceptions.CommitFailedException;

/** The AWS Glue Data Catalog. */
final class GlueClient implements CatalogClient {
  private static final String NOT_FOUND = "EntityNotFoundException";
  private static final String EXISTS = "AlreadyExistsException";
  private static final String CONFLICT = "ConcurrentModificationException";
  private static final int MAX_TYPE_CHARS = 131_072;

  private final GlueSdk sdk;
  private final Optional<String> catalogId;

  GlueClient(GlueSdk sdk, CatalogConfig config) {
    this.sdk = sdk;
    this.catalogId = config.get("catalog-id");
  }

  static CatalogClient connect(CatalogConfig config) {
    return new GlueClient(GlueSdk.ofWriter(config), config);
  }

  @Override
  public Optional<Entry> find(TableName name, StoredView view) throws IOException {
    JsonNode table;
    try {
      table = sdk.tableIn(sdk.call("GetTable", request(name).put("Name", name.table())));
    } catch (Refusal e) {
      if (e.is(NOT_FOUND)) {
        return Optional.empty();
      }
      throw e;
    }
    JsonNode storage = table.path("StorageDescriptor");
    String location =
        JsonMaps.strings(storage.at("/SerdeInfo/Parameters"))
            .getOrDefault(MetastoreTable.PATH, storage.path("Location").asText());
    Standing standing =
        MetastoreTable.standing(view, JsonMaps.strings(table.path("Parameters")), location);
    return Optional.of(new Entry(standing, () -> move(name, table, view)));
  }

  @Override
  public void create(TableName name, StoredView view) throws IOException {
    ObjectNode blank = Json.object().put("Name", name.table());
    blank
        .putObject("StorageDescriptor")
        .put("InputFormat", MetastoreTable.inputFormat(view))
        .put("OutputFormat", MetastoreTable.outputFormat(view))
        .putObject("SerdeInfo")
        .put("SerializationLibrary", MetastoreTable.SERDE);
    ObjectNode request = request(name).set("TableInput", pointedAt(view, blank));
    try {
      write("CreateTable", request);
    } catch (Refusal e) {
      if (!e.is(NOT_FOUND)) {
        throw e;
      }
      ObjectNode database = request();
      database.putObject("DatabaseInput").put("Name", name.database());
      write("CreateDatabase", database);
      write("CreateTable", request);
    }
  }

  @Override
  public void close() throws IOException {
    sdk.close();
  }

  private void move(TableName name, JsonNode read, StoredView view) throws IOException {
    // Glue archives a version with each update unless told not to, and caps their number.
    write(
        "UpdateTable",
        request(name)
            .put("VersionId", read.path("VersionId").textValue())
            .put("SkipArchive", true)
            .set("TableInput", pointedAt(view, read)));
  }

  private void write(String operation, ObjectNode request) throws IOException {
    try {
      sdk.call(operation, request);
    } catch (Refusal e) {
      if (e.is(EXISTS) || e.is(CONFLICT)) {
        throw new CommitFailedException(e, "another writer was faster");
      }
      throw e;
    }
  }

  /** An update replaces the whole definition, so it repeats what users have set. */
  private static ObjectNode pointedAt(StoredView view, JsonNode before) {
    ObjectNode table = before.deepCopy();
    table.retain("Name", "Description", "Owner", "Retention", "StorageDescriptor");
    table.put("TableType", MetastoreTable.EXTERNAL);
    table.set(
        "Parameters",
        Json.MAPPER.valueToTree(
            MetastoreTable.parameters(view, JsonMaps.strings(before.path("Parameters")))));
    String location = Locations.withS3Scheme(Locations.qualified(view.head().location()), "s3");
    ObjectNode storage = table.withObjectProperty("StorageDescriptor").put("Location", location);

    // Glue's crawlers list a Delta table's partition columns apart; Iceberg's catalog never does.
    List<Column> columns = new ArrayList<>(MetastoreTable.columns(view, MAX_TYPE_CHARS));
    List<Column> partitionKeys = new ArrayList<>();
    if (!view.isIceberg()) {
      for (String partition : view.head().partitionColumns()) {
        columns.stream()
            .filter(c -> c.name().equalsIgnoreCase(partition))
            .forEach(partitionKeys::add);
      }
      columns.removeAll(partitionKeys);
      storage
          .withObjectProperty("SerdeInfo")
          .withObjectProperty("Parameters")
          .put(MetastoreTable.PATH, location);
    }
    addAll(storage.putArray("Columns"), columns);
    addAll(table.putArray("PartitionKeys"), partitionKeys);
    return table;
  }

  private static void addAll(ArrayNode array, List<Column> columns) {
    for (Column column : columns) {
      array
          .addObject()
          .put("Name", column.name())
          .put("Type", column.type())
          .put("Comment", column.comment());
    }
  }

  private ObjectNode request(TableName name) {
    return request().put("DatabaseName", name.database());
  }

  private ObjectNode request() {
    ObjectNode request = Json.object();
    catalogId.ifPresent(id -> request.put("CatalogId", id));
    return request;
  }
}
