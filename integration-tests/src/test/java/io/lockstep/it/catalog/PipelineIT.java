package io.lockstep.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Spark;
import io.lockstep.testing.Minio;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * The manual's pipeline: continuous Streamer, merge-on-read, MinIO, a metastore and Trino. The
 * writer is killed once, and the schema changes. With {@code -Dlockstep.commits=200} Hudi also
 * cleans, archives and clusters, and the writer's resources must stay level.
 */
@EnabledOnOs(OS.LINUX)
@EnabledIfSystemProperty(named = "lockstep.trino", matches = "true")
class PipelineIT {
  private static final int COMMITS = Integer.getInteger("lockstep.commits", 12);
  private static final int LONG_RUN = 200;
  private static final int COMMITS_PER_WAVE = Math.min(20, COMMITS / 3);
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  @TempDir Path folder;
  private Trino trino;
  private Process streamer;

  @AfterEach
  void stop() {
    if (streamer != null) {
      streamer.destroyForcibly().onExit().join();
    }
    if (trino != null) {
      trino.close();
    }
  }

  @Test
  void theViewsMatchHudiAndTheWriterStaysFlat() throws Exception {
    Minio minio = Minio.shared();
    Metastore metastore = Metastore.shared();
    trino = Trino.over(folder, metastore, minio);
    HudiTable table = HudiTable.at(minio.newFolder());
    Pipeline pipeline = new Pipeline(folder, table.basePath(), metastore, minio);
    ChangeFeed feed = new ChangeFeed(folder);
    streamer = pipeline.startStreamer(log());
    awaitPublished(feed.add(COMMITS_PER_WAVE));
    assertSameRows(table, pipeline.query(), "id, city, fare, ts");
    assertSameRows(table, "SELECT id, fare, ts FROM " + entry("delta"), "id, fare, ts");

    awaitPublished(feed.add(COMMITS_PER_WAVE) - COMMITS_PER_WAVE / 2);
    streamer.destroyForcibly().onExit().join();
    feed.addTipColumn();
    streamer = pipeline.startStreamer(log());
    List<Gauges> gauges = new ArrayList<>();
    for (int wave = 2; wave < COMMITS / COMMITS_PER_WAVE; wave++) {
      awaitPublished(feed.add(COMMITS_PER_WAVE));
      assertSameRows(
          table,
          "SELECT id, city, fare, ts, tip FROM " + entry("iceberg"),
          "id, city, fare, ts, tip");
      // Trino 434 cannot select a partition column beside deletion vectors.
      assertSameRows(table, "SELECT id, fare, ts, tip FROM " + entry("delta"), "id, fare, ts, tip");
      gauges.add(
          Gauges.of(streamer, filesIn(table, "metadata", ".hoodie/.lockstep", "lockstepdv")));
      System.out.println(gauges.get(gauges.size() - 1));
    }

    assertThat(Files.readString(log())).doesNotContain("Lockstep could not publish");
    streamer.destroyForcibly().onExit().join();
    for (String command : List.of("sync", "status", "verify")) {
      pipeline.run(command).assertSucceeded();
    }
    if (COMMITS >= LONG_RUN) {
      assertThat(filesIn(table, ".hoodie/archived")).as("Archived files").isPositive();
      Gauges.assertLevel(gauges);
    }
  }

  /** Waits until both catalog entries show the file with this {@code ts}. */
  private void awaitPublished(long ts) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (newest("iceberg") < ts || newest("delta") < ts) {
      assertThat(streamer.isAlive() && Instant.now().isBefore(deadline))
          .as("Streamer gets on. Its log:%n%s", Files.readString(log()))
          .isTrue();
      Thread.sleep(5_000);
    }
  }

  private long newest(String format) throws Exception {
    try {
      return (Long)
          trino
              .run("SELECT coalesce(max(ts), 0) FROM " + entry(format) + " WHERE id = 0")
              .get(0)
              .get(0);
    } catch (SQLException e) {
      assertThat(e.getMessage()).contains("does not exist");
      return 0;
    }
  }

  private void assertSameRows(HudiTable table, String query, String columns) throws Exception {
    assertThat(trino.run(query))
        .as(query)
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(
            Trino.rowsOf(table.hudi().selectExpr(columns.split(","))));
  }

  private Path log() {
    return folder.resolve("streamer.log");
  }

  private static String entry(String format) {
    return format + ".analytics.trips_" + format;
  }

  private static long filesIn(HudiTable table, String... children) throws IOException {
    Configuration hadoop = Spark.writer().sparkContext().hadoopConfiguration();
    long files = 0;
    for (String child : children) {
      org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(table.basePath(), child);
      FileSystem store = path.getFileSystem(hadoop);
      files += store.exists(path) ? store.getContentSummary(path).getFileCount() : 0;
    }
    return files;
  }
}
