package io.lockstep.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import io.lockstep.core.Json;
import io.unitycatalog.client.ApiClient;
import io.unitycatalog.client.delta.model.DeltaAssertTableUUID;
import io.unitycatalog.client.delta.model.DeltaSetPartitionColumnsUpdate;
import io.unitycatalog.client.delta.model.DeltaSetPropertiesUpdate;
import io.unitycatalog.client.delta.model.DeltaSetSchemaUpdate;
import io.unitycatalog.client.delta.model.DeltaTableUpdate;
import io.unitycatalog.client.delta.model.DeltaUpdateTableRequest;
import io.unitycatalog.client.delta.serde.DeltaDataTypeModule;
import io.unitycatalog.client.model.ColumnInfo;
import io.unitycatalog.client.model.ColumnTypeName;
import io.unitycatalog.client.model.CreateSchema;
import io.unitycatalog.client.model.CreateTable;
import io.unitycatalog.client.model.DataSourceFormat;
import io.unitycatalog.client.model.TableInfo;
import io.unitycatalog.client.model.TableType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Unity Catalog's schemas, tables and Delta update. Bodies must survive a round trip through the
 * classes that Unity generates from its OpenAPI spec, so a wrong field, type or constant is
 * refused.
 */
final class UnityMock extends JsonServer {
  private static final String API = "/api/2.1/unity-catalog";
  private static final Pattern UPDATE =
      Pattern.compile("POST /delta/v1/catalogs/(\\w+)/schemas/(\\w+)/tables/(\\w+)");
  private static final ObjectMapper SPEC =
      new ApiClient()
          .getObjectMapper()
          .registerModule(new DeltaDataTypeModule())
          .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private final Set<String> schemas = ConcurrentHashMap.newKeySet();
  private final Map<String, TableInfo> tables = new ConcurrentHashMap<>();
  private volatile boolean hasDeltaApi = true;

  UnityMock() throws IOException {}

  void setHasDeltaApi(boolean hasDeltaApi) {
    this.hasDeltaApi = hasDeltaApi;
  }

  TableInfo get(TableName name) {
    return tables.get("main." + name);
  }

  @Override
  Answer answer(HttpExchange request, String body) throws IOException {
    assertThat(request.getRequestHeaders().getFirst("Authorization"))
        .isEqualTo("Bearer " + System.getenv("CATALOG_TOKEN"));
    String route =
        request.getRequestMethod()
            + " "
            + request.getRequestURI().getPath().substring(API.length());
    String name = route.substring(route.lastIndexOf('/') + 1);
    Matcher update = UPDATE.matcher(route);
    if (route.equals("GET /schemas/" + name)) {
      return schemas.contains(name)
          ? ok(Map.of("full_name", name))
          : error(404, "SCHEMA_NOT_FOUND");
    } else if (route.equals("GET /tables/" + name)) {
      return tables.containsKey(name) ? ok(tables.get(name)) : error(404, "TABLE_NOT_FOUND");
    } else if (route.equals("POST /schemas")) {
      CreateSchema schema = read(body, CreateSchema.class);
      return schemas.add(schema.getCatalogName() + "." + schema.getName())
          ? ok(schema)
          : error(400, "SCHEMA_ALREADY_EXISTS");
    } else if (route.equals("POST /tables")) {
      return create(read(body, CreateTable.class));
    } else if (update.matches() && hasDeltaApi) {
      return update(
          tables.get(update.replaceFirst("$1.$2.$3")), read(body, DeltaUpdateTableRequest.class));
    }
    return error(404, "NOT_FOUND");
  }

  @Override
  Answer throttled() {
    return error(429, "RESOURCE_EXHAUSTED");
  }

  @Override
  public Map<String, String> address() {
    return Map.of("uri", url() + "/");
  }

  @Override
  public String deltaLocation(TableName name) {
    assertThat(get(name).getTableType()).isEqualTo(TableType.EXTERNAL);
    assertThat(get(name).getDataSourceFormat()).isEqualTo(DataSourceFormat.DELTA);
    return get(name).getStorageLocation();
  }

  @Override
  public void registerFolder(TableName name, String provider, String location) {
    tables.put(
        "main." + name,
        new TableInfo()
            .tableId(UUID.randomUUID().toString())
            .tableType(TableType.EXTERNAL)
            .dataSourceFormat(
                provider.equals("delta") ? DataSourceFormat.DELTA : DataSourceFormat.PARQUET)
            .storageLocation(location)
            .properties(new HashMap<>())
            .addColumnsItem(new ColumnInfo().name("theirs").typeText("int")));
  }

  @Override
  public List<String> columns(TableName name) {
    return get(name).getColumns().stream()
        .map(
            column ->
                TestCatalog.column(column.getName(), column.getTypeText(), column.getComment()))
        .toList();
  }

  @Override
  public void drop(TableName name) {
    tables.remove("main." + name);
  }

  private Answer create(CreateTable request) throws IOException {
    String schema = request.getCatalogName() + "." + request.getSchemaName();
    if (!schemas.contains(schema)) {
      return error(404, "SCHEMA_NOT_FOUND");
    }
    for (ColumnInfo column : request.getColumns()) {
      assertThat(column.getTypeName()).isNotIn(null, ColumnTypeName.UNKNOWN_DEFAULT_OPEN_API);
      JsonNode field = Json.MAPPER.readTree(column.getTypeJson());
      assertThat(field.fieldNames())
          .toIterable()
          .containsExactly("name", "type", "nullable", "metadata");
      assertThat(field.get("name").asText()).isEqualTo(column.getName());
    }
    TableInfo table =
        SPEC.convertValue(request, TableInfo.class).tableId(UUID.randomUUID().toString());
    return tables.putIfAbsent(schema + "." + request.getName(), table) == null
        ? ok(table)
        : error(400, "TABLE_ALREADY_EXISTS");
  }

  private static Answer update(TableInfo table, DeltaUpdateTableRequest request)
      throws IOException {
    DeltaAssertTableUUID requirement = (DeltaAssertTableUUID) request.getRequirements().get(0);
    assertThat(requirement.getUuid()).hasToString(table.getTableId());
    for (DeltaTableUpdate update : request.getUpdates()) {
      if (update instanceof DeltaSetSchemaUpdate schema) {
        table.setColumns(new ArrayList<>());
        for (JsonNode field : SPEC.valueToTree(schema.getColumns()).required("fields")) {
          table.addColumnsItem(
              new ColumnInfo()
                  .name(field.required("name").asText())
                  .typeText(text(field.required("type")))
                  .comment(field.required("metadata").path("comment").textValue()));
        }
      } else if (update instanceof DeltaSetPartitionColumnsUpdate partitions) {
        table.getColumns().stream()
            .filter(column -> partitions.getPartitionColumns().contains(column.getName()))
            .forEach(
                column ->
                    column.partitionIndex(
                        partitions.getPartitionColumns().indexOf(column.getName())));
      } else {
        table.getProperties().putAll(((DeltaSetPropertiesUpdate) update).getUpdates());
      }
    }
    return ok(Map.of());
  }

  private static String text(JsonNode type) {
    return switch (type.path("type").asText()) {
      case "array" -> "array<" + text(type.required("element-type")) + ">";
      case "map" ->
          "map<" + text(type.required("key-type")) + "," + text(type.required("value-type")) + ">";
      case "struct" ->
          type.required("fields")
              .valueStream()
              .map(field -> field.required("name").asText() + ":" + text(field.required("type")))
              .collect(Collectors.joining(",", "struct<", ">"));
      default -> type.asText().replace("long", "bigint").replace("integer", "int");
    };
  }

  private static <T> T read(String body, Class<T> type) throws IOException {
    T request = SPEC.readValue(body, type);
    assertThat(Json.MAPPER.readTree(SPEC.writeValueAsString(request)).properties())
        .containsAll(Json.MAPPER.readTree(body).properties());
    return request;
  }

  private static Answer ok(Object body) throws IOException {
    return new Answer(200, SPEC.writeValueAsString(body));
  }

  private static Answer error(int status, String code) {
    return new Answer(status, Json.write(Map.of("error_code", code, "message", code)));
  }
}
