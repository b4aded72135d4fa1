package io.lockstep.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Longs;
import io.lockstep.core.Json;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Unity Catalog, through its REST API. */
final class UnityClient implements CatalogClient {
  private static final Logger LOG = LoggerFactory.getLogger(UnityClient.class);
  private static final String API = "/api/2.1/unity-catalog";
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final Set<Integer> TRY_AGAIN = Set.of(429, 502, 503, 504);
  private static final Set<Integer> NO_SUCH_ENDPOINT = Set.of(404, 405, 501);
  private static final int MAX_ATTEMPTS = 4;
  private static final long MAX_PAUSE_MILLIS = 10_000;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final String api;
  private final String catalog;
  private final Optional<String> token;
  private final AtomicBoolean updatesColumns;

  UnityClient(CatalogConfig config) {
    String uri = config.require("uri");
    this.api = uri.endsWith(API) ? uri : uri + API;
    this.catalog = config.require("catalog").toLowerCase(Locale.ROOT);
    this.token = config.get("token");
    this.updatesColumns = new AtomicBoolean(config.flag("update-columns", true));
  }

  @Override
  public Optional<Entry> find(TableName name, StoredView view) throws IOException {
    HttpResponse<String> response = send("/tables/" + segment(catalog + "." + name), null);
    if (response.statusCode() == 404) {
      return Optional.empty();
    }
    JsonNode table = Json.MAPPER.readTree(succeeded(response));
    Standing standing =
        table.path("data_source_format").asText().equals(StoredView.DELTA)
                && table.path("table_type").asText().equals("EXTERNAL")
            ? view.ofDelta(
                table.path("storage_location").asText(), JsonMaps.strings(table.path("properties")))
            : Standing.FOREIGN;
    return Optional.of(new Entry(standing, () -> move(name, table, view)));
  }

  @Override
  public void create(TableName name, StoredView view) throws IOException {
    if (send("/schemas/" + segment(catalog + "." + name.database()), null).statusCode() == 404) {
      succeeded(
          send(
              "/schemas", Json.object().put("name", name.database()).put("catalog_name", catalog)));
    }
    ObjectNode table =
        Json.object()
            .put("name", name.table())
            .put("catalog_name", catalog)
            .put("schema_name", name.database())
            .put("table_type", "EXTERNAL")
            .put("data_source_format", StoredView.DELTA)
            .put(
                "storage_location",
                Locations.withS3Scheme(Locations.qualified(view.head().location()), "s3"));
    table.set("columns", UnityColumns.infos(view.head()));
    table.set("properties", Json.MAPPER.valueToTree(view.marks()));
    succeeded(send("/tables", table));
  }

  @Override
  public void close() {}

  /**
   * Only the Delta API can change a table's columns. Where a server lacks it the listed columns
   * stay as they are: dropping and creating the entry would lose its grants, and engines read the
   * log.
   */
  private void move(TableName name, JsonNode read, StoredView view) throws IOException {
    if (!updatesColumns.get()) {
      return;
    }
    ObjectNode request = Json.object();
    request
        .putArray("requirements")
        .addObject()
        .put("type", "assert-table-uuid")
        .put("uuid", read.path("table_id").asText());
    ArrayNode updates = request.putArray("updates");
    updates
        .addObject()
        .put("action", "set-columns")
        .set("columns", UnityColumns.struct(view.head()));
    updates
        .addObject()
        .put("action", "set-partition-columns")
        .set("partition-columns", Json.MAPPER.valueToTree(view.head().partitionColumns()));
    updates
        .addObject()
        .put("action", "set-properties")
        .set("updates", Json.MAPPER.valueToTree(view.marks()));
    String path =
        "/delta/v1/catalogs/%s/schemas/%s/tables/%s"
            .formatted(segment(catalog), segment(name.database()), segment(name.table()));
    HttpResponse<String> response = send(path, request);
    if (!NO_SUCH_ENDPOINT.contains(response.statusCode())) {
      succeeded(response);
    } else if (find(name, view).isEmpty()) {
      throw new CommitFailedException("%s was dropped by another client", name);
    } else if (updatesColumns.getAndSet(false)) {
      LOG.warn(
          "This Unity Catalog cannot update columns, so it lists the old ones for {}. Queries use"
              + " the Delta log. On Databricks, run REPAIR TABLE ... SYNC METADATA.",
          name);
    }
  }

  private static String succeeded(HttpResponse<String> response) throws IOException {
    if (response.statusCode() / 100 == 2) {
      return response.body();
    }
    String message =
        "%s answered %d: %s"
            .formatted(
                response.uri(),
                response.statusCode(),
                Ascii.truncate(response.body(), 2000, "..."));
    // The tables API reports an existing name with status 400.
    if (response.statusCode() == 409 || response.body().contains("ALREADY_EXISTS")) {
      throw new CommitFailedException("%s", message);
    }
    throw new IOException(message);
  }

  /** A GET, or a POST of {@code body}. Every request here is safe to repeat. */
  private HttpResponse<String> send(String path, @Nullable JsonNode body) throws IOException {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(api + path)).timeout(TIMEOUT);
    token.ifPresent(value -> request.header("Authorization", "Bearer " + value));
    if (body != null) {
      request
          .header("Content-Type", "application/json")
          .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
    }
    try {
      for (int attempt = 1; ; attempt++) {
        HttpResponse<String> response =
            http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (attempt == MAX_ATTEMPTS || !TRY_AGAIN.contains(response.statusCode())) {
          return response;
        }
        Optional<Long> askedSeconds =
            response.headers().firstValue("Retry-After").map(Longs::tryParse);
        Thread.sleep(
            Math.min(askedSeconds.map(s -> s * 1000).orElse(100L << attempt), MAX_PAUSE_MILLIS));
      }
    } catch (IOException e) {
      throw new IOException("no answer from " + api, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for " + api);
    }
  }

  private static String segment(String text) {
    return UrlEscapers.urlPathSegmentEscaper().escape(text);
  }
}
