package io.lockstep.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import io.lockstep.core.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.Table;

/** moto's Glue, behind the checks of the real service that moto leaves out. */
final class Moto extends JsonServer {
  static final String VARIABLE = "LOCKSTEP_MOTO";

  private static final String LISTENING = "Running on ";

  final software.amazon.awssdk.services.glue.GlueClient glue;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process process;
  private final URI moto;

  Moto() throws IOException {
    process =
        new ProcessBuilder(System.getenv(VARIABLE), "-H", "127.0.0.1", "-p", "0")
            .redirectErrorStream(true)
            .start();
    BufferedReader output = process.inputReader();
    String line = output.lines().filter(text -> text.contains(LISTENING)).findFirst().orElseThrow();
    moto = URI.create(line.substring(line.indexOf(LISTENING) + LISTENING.length()).strip());
    new Thread(() -> output.lines().forEach(ignored -> {})).start();
    glue =
        software.amazon.awssdk.services.glue.GlueClient.builder()
            .region(Region.US_EAST_1)
            .endpointOverride(URI.create(url()))
            .build();
    glue.createDatabase(
        request -> request.databaseInput(input -> input.name(CatalogContract.DATABASE)));
  }

  @Override
  Answer answer(HttpExchange request, String body) throws Exception {
    String target = request.getRequestHeaders().getFirst("X-Amz-Target");
    String signature = request.getRequestHeaders().getFirst("Authorization");
    JsonNode json = Json.MAPPER.readTree(body);
    for (JsonNode comment : json.findValues("Comment")) {
      assertThat(comment.asText()).hasSizeLessThan(256).doesNotContain("\n");
    }
    if (target.equals("AWSGlue.UpdateTable")) {
      assertThat(json.path("SkipArchive").asBoolean()).as("SkipArchive").isTrue();
      Map<String, JsonNode> get =
          Map.of("DatabaseName", json.get("DatabaseName"), "Name", json.at("/TableInput/Name"));
      JsonNode stored =
          Json.MAPPER.readTree(forward("AWSGlue.GetTable", signature, Json.write(get)).body());
      if (!stored.at("/Table/VersionId").equals(json.required("VersionId"))) {
        return error("ConcurrentModificationException");
      }
    }
    return forward(target, signature, body);
  }

  @Override
  Answer throttled() {
    return error("ThrottlingException");
  }

  @Override
  public Map<String, String> address() {
    return Map.of("endpoint", url());
  }

  @Override
  public String metadataFile(TableName name) {
    Map<String, String> parameters = external(name).parameters();
    assertThat(parameters).containsEntry("table_type", "ICEBERG");
    return parameters.get("metadata_location");
  }

  @Override
  public void registerIceberg(TableName name, String metadataFile) {
    register(
        name,
        SampleTable.load(metadataFile).location(),
        Map.of("table_type", "ICEBERG", "metadata_location", metadataFile));
  }

  @Override
  public String deltaLocation(TableName name) {
    Table table = external(name);
    assertThat(table.parameters()).containsEntry("spark.sql.sources.provider", "delta");
    return table.storageDescriptor().location();
  }

  @Override
  public void registerFolder(TableName name, String provider, String location) {
    register(name, location, Map.of("spark.sql.sources.provider", provider));
  }

  @Override
  public List<String> columns(TableName name) {
    Table table = get(name);
    return Stream.concat(
            table.storageDescriptor().columns().stream(), table.partitionKeys().stream())
        .map(column -> TestCatalog.column(column.name(), column.type(), column.comment()))
        .toList();
  }

  @Override
  public void drop(TableName name) {
    glue.deleteTable(request -> request.databaseName(name.database()).name(name.table()));
  }

  @Override
  public void close() throws Exception {
    glue.close();
    super.close();
    process.toHandle().destroy();
  }

  Table get(TableName name) {
    return glue.getTable(request -> request.databaseName(name.database()).name(name.table()))
        .table();
  }

  private Table external(TableName name) {
    Table table = get(name);
    assertThat(table.tableType()).isEqualTo("EXTERNAL_TABLE");
    return table;
  }

  private void register(TableName name, String location, Map<String, String> parameters) {
    Map<String, String> all = new HashMap<>(parameters);
    all.put("team", "sales");
    Column column = Column.builder().name("theirs").type("int").build();
    glue.createTable(
        request ->
            request
                .databaseName(name.database())
                .tableInput(
                    input ->
                        input
                            .name(name.table())
                            .description("Their words")
                            .tableType("EXTERNAL_TABLE")
                            .parameters(all)
                            .storageDescriptor(
                                storage -> storage.location(location).columns(column))));
  }

  private Answer forward(String target, String signature, String body) throws Exception {
    HttpResponse<String> response =
        http.send(
            HttpRequest.newBuilder(moto)
                .headers("X-Amz-Target", target, "Authorization", signature)
                .header("Content-Type", "application/x-amz-json-1.1")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build(),
            HttpResponse.BodyHandlers.ofString());
    return new Answer(response.statusCode(), response.body().isEmpty() ? "{}" : response.body());
  }

  private static Answer error(String code) {
    return new Answer(400, Json.write(Map.of("__type", code, "Message", code)));
  }
}
