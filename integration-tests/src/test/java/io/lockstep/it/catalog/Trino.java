package io.lockstep.it.catalog;

import io.lockstep.it.Example;
import io.lockstep.it.Spark;
import io.lockstep.testing.Minio;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A Trino server with the catalogs {@code iceberg} and {@code delta}, over a metastore and MinIO.
 */
final class Trino implements AutoCloseable {
  static final String VARIABLE = "LOCKSTEP_TRINO";

  private static final int START_SECONDS = 600;

  private final Path log;
  private final int port;
  private final Process process;

  /**
   * Launches the server, which the first query waits for, and leads the metastore and Spark to
   * MinIO too.
   */
  static Trino over(Path home, Metastore metastore, Minio minio) throws IOException {
    minio.hadoopSettings().forEach(metastore.conf()::set);
    minio.hadoopSettings().forEach(Spark.writer().sparkContext().hadoopConfiguration()::set);
    return new Trino(home, metastore, minio);
  }

  /** Spark's rows in the form that {@link #run} gives. */
  static List<List<Object>> rowsOf(Dataset<Row> rows) {
    return rows.collectAsList().stream()
        .map(row -> Arrays.asList(IntStream.range(0, row.size()).mapToObj(row::get).toArray()))
        .toList();
  }

  private Trino(Path home, Metastore metastore, Minio minio) throws IOException {
    Path installed = Path.of(System.getenv(VARIABLE)).toAbsolutePath();
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path plugins = Files.createDirectories(home.resolve("plugin"));
    for (String plugin : List.of("iceberg", "delta-lake")) {
      Files.createSymbolicLink(
          plugins.resolve(plugin), installed.resolve("plugin").resolve(plugin));
    }
    Path catalogs = Files.createDirectories(home.resolve("etc/catalog"));
    Files.writeString(
        home.resolve("etc/config.properties"),
        """
        node.environment=test
        node.bind-ip=127.0.0.1
        node.internal-address=127.0.0.1
        http-server.http.port=%d
        http-server.log.enabled=false
        discovery.uri=http://127.0.0.1:%d
        web-ui.enabled=false
        plugin.dir=%s
        """
            .formatted(port, port, plugins));
    Example example =
        new Example("docs/pipeline.md", catalogs, Pipeline.addresses(metastore, minio));
    // Without the minimum ages, maintenance may delete the files that a test has just written.
    Files.writeString(
        example.copy("conf/pipeline/trino/iceberg.properties"),
        "iceberg.expire_snapshots.min-retention=0s\niceberg.remove_orphan_files.min-retention=0s\n",
        StandardOpenOption.APPEND);
    Files.writeString(
        example.copy("conf/pipeline/trino/delta.properties"),
        "delta.vacuum.min-retention=0s\ndelta.enable-non-concurrent-writes=true\n",
        StandardOpenOption.APPEND);
    log = home.resolve("server.log");
    ProcessBuilder server =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1500m",
                "-XX:+UseG1GC",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=256m",
                "-Djdk.attach.allowAttachSelf=true",
                "-Dconfig=etc/config.properties",
                "-cp",
                installed.resolve("lib") + "/*",
                "io.trino.server.TrinoServer")
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    server.environment().putAll(Minio.CREDENTIALS);
    process = server.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  /** Runs a statement, and returns the rows that it gives. */
  List<List<Object>> run(String sql) throws Exception {
    awaitStart();
    List<List<Object>> rows = new ArrayList<>();
    try (Connection connection =
            DriverManager.getConnection("jdbc:trino://127.0.0.1:" + port, "test", null);
        Statement statement = connection.createStatement()) {
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          rows.add(values(result));
        }
      }
    }
    return rows;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static List<Object> values(ResultSet row) throws SQLException {
    List<Object> values = new ArrayList<>();
    for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
      boolean isTime = row.getMetaData().getColumnTypeName(column).startsWith("timestamp");
      values.add(isTime ? row.getTimestamp(column) : row.getObject(column));
    }
    return values;
  }

  private void awaitStart() throws IOException, InterruptedException {
    for (int second = 0; !Files.readString(log).contains("SERVER STARTED"); second++) {
      if (second == START_SECONDS || process.waitFor(1, TimeUnit.SECONDS)) {
        throw new IOException("Trino did not start:\n" + Files.readString(log));
      }
    }
  }
}
