package io.lockstep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.sync.SyncReport;
import io.lockstep.core.sync.ViewReport;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetSocketAddress;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The figures of {@code sync --watch}, served in Prometheus's text format. Thread-safe. */
final class Metrics implements AutoCloseable {
  private static final int HIGHEST_PORT = 65_535;

  private final Map<Metric, Map<Labels, Double>> values = new EnumMap<>(Metric.class);
  private @Nullable HttpServer server;

  private enum Metric {
    SYNC_OK("Whether the last sync had no failure."),
    SYNCS_TOTAL("Syncs that ended, well or not."),
    SYNC_FAILURES_TOTAL("Syncs that had a failure."),
    LAST_SUCCESS_TIMESTAMP_SECONDS("When a sync last ended with no failure."),
    SYNC_DURATION_SECONDS("How long the last sync took."),
    STORAGE_REQUESTS_TOTAL("Requests to storage."),
    LAG_COMMITS("Commits that the view lacked after the last sync."),
    LAG_SECONDS("The age of the oldest of those commits."),
    COMMITS_PUBLISHED_TOTAL("Versions added to the view."),
    FILES_ADDED_TOTAL("Files added to the view."),
    FILES_REMOVED_TOTAL("Files removed from the view.");

    private final String help;

    Metric(String help) {
      this.help = help;
    }

    boolean isCounter() {
      return name().endsWith("_TOTAL");
    }
  }

  /** The format is empty for a figure of the whole table. */
  private record Labels(String table, String format) {
    String text() {
      String escaped = table.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
      return "{table=\"" + escaped + (format.isEmpty() ? "" : "\",format=\"" + format) + "\"}";
    }
  }

  /** Listens at {@code [HOST:]PORT}, and returns the URL. Port 0 takes any free one. */
  String serve(String address) {
    try {
      HostAndPort at =
          HostAndPort.fromString(
              address.matches(":?\\d+") ? "127.0.0.1:" + address.replace(":", "") : address);
      HttpServer started = HttpServer.create(new InetSocketAddress(at.getHost(), at.getPort()), 0);
      started.createContext("/metrics", this::respond);
      started.start();
      server = started;
      return "http://"
          + HostAndPort.fromParts(at.getHost(), started.getAddress().getPort())
          + "/metrics";
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new ConfigException(
          "Cannot serve metrics at '%s': give a port up to %d, or HOST:PORT."
              .formatted(address, HIGHEST_PORT));
    } catch (IOException e) {
      throw new ConfigException(
          "Cannot serve metrics at '%s': %s. Choose another address."
              .formatted(address, e.getMessage()));
    }
  }

  synchronized void record(SyncReport report) {
    Labels table = new Labels(report.table(), "");
    put(Metric.SYNC_DURATION_SECONDS, table, report.durationMillis() / 1000.0);
    put(Metric.STORAGE_REQUESTS_TOTAL, table, (double) report.requests());
    for (ViewReport view : report.views()) {
      Labels labels = new Labels(report.table(), view.format());
      put(Metric.LAG_COMMITS, labels, view.lagCommits());
      put(Metric.LAG_SECONDS, labels, view.lagMillis() / 1000.0);
      put(Metric.COMMITS_PUBLISHED_TOTAL, labels, view.commitsPublished());
      put(Metric.FILES_ADDED_TOTAL, labels, (double) view.filesAdded());
      put(Metric.FILES_REMOVED_TOTAL, labels, (double) view.filesRemoved());
    }
  }

  synchronized void recordOutcome(String table, boolean fine) {
    Labels labels = new Labels(table, "");
    put(Metric.SYNC_OK, labels, fine ? 1 : 0);
    put(Metric.SYNCS_TOTAL, labels, 1);
    put(Metric.SYNC_FAILURES_TOTAL, labels, fine ? 0 : 1);
    if (fine) {
      put(Metric.LAST_SUCCESS_TIMESTAMP_SECONDS, labels, System.currentTimeMillis() / 1000.0);
    }
  }

  /** Forgets the tables that are no longer watched. */
  synchronized void keepOnly(Set<String> tables) {
    values
        .values()
        .forEach(series -> series.keySet().removeIf(labels -> !tables.contains(labels.table())));
  }

  @Override
  public void close() {
    if (server != null) {
      server.stop(0);
    }
  }

  private void put(Metric metric, Labels labels, double value) {
    values
        .computeIfAbsent(metric, key -> new LinkedHashMap<>())
        .merge(labels, value, (old, next) -> metric.isCounter() ? old + next : next);
  }

  private synchronized String text() {
    StringBuilder text = new StringBuilder();
    values.forEach(
        (metric, series) -> {
          String name = "lockstep_" + metric.name().toLowerCase(Locale.ROOT);
          text.append(
              "# HELP "
                  + name
                  + " "
                  + metric.help
                  + "\n# TYPE "
                  + name
                  + (metric.isCounter() ? " counter\n" : " gauge\n"));
          series.forEach(
              (labels, value) ->
                  text.append(
                      name
                          + labels.text()
                          + " "
                          + BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
                          + "\n"));
        });
    return text.toString();
  }

  private void respond(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = text().getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
