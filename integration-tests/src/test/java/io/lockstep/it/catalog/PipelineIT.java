package io.lockstep.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.Child;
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
import java.util.function.ToLongFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ContentSummary;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * A long change-data pipeline: continuous Streamer, merge-on-read, MinIO, a metastore and Trino.
 * Hudi cleans, archives, compacts and clusters; the writer is killed once, and the schema changes.
 */
@EnabledOnOs(OS.LINUX)
@EnabledIfSystemProperty(named = PipelineIT.COMMITS, matches = "\\d+")
class PipelineIT {
  static final String COMMITS = "lockstep.commits";
  private static final int COMMITS_PER_WAVE = 20;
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
    ChangeFeed feed = new ChangeFeed(folder, table.basePath());
    streamer = feed.startStreamer(metastore, minio, log());
    awaitPublished(feed.add(COMMITS_PER_WAVE));
    assertSameRows(table, "id, fare, ts");

    awaitPublished(feed.add(COMMITS_PER_WAVE) - COMMITS_PER_WAVE / 2);
    streamer.destroyForcibly().onExit().join();
    feed.addTipColumn();
    streamer = feed.startStreamer(metastore, minio, log());
    List<Gauges> gauges = new ArrayList<>();
    for (int wave = 2; wave < Integer.getInteger(COMMITS) / COMMITS_PER_WAVE; wave++) {
      awaitPublished(feed.add(COMMITS_PER_WAVE));
      assertSameRows(table, "id, fare, ts, tip");
      gauges.add(gauges(table));
      System.out.println(gauges.get(gauges.size() - 1));
    }

    assertThat(Files.readString(log())).doesNotContain("Lockstep could not publish");
    assertThat(summary(table, ".hoodie/archived").getFileCount()).as("Archived files").isPositive();
    assertFlat(gauges, Gauges::heapBytes);
    assertFlat(gauges, Gauges::threads);
    assertFlat(gauges, Gauges::openFiles);
    assertFlat(gauges, Gauges::ownFiles);
  }

  /** The writer's resources, and the files that the views keep but for Delta's log. */
  private record Gauges(
      long heapBytes, long threads, long openFiles, long ownFiles, long deltaLogFiles) {}

  private Gauges gauges(HudiTable table) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String histogram =
        Child.run(new ProcessBuilder(jcmd, "" + streamer.pid(), "GC.class_histogram"))
            .assertSucceeded()
            .output()
            .strip();
    Path process = Path.of("/proc", "" + streamer.pid());
    long ownFiles = 0;
    for (String own : List.of("metadata", ".hoodie/.lockstep", "lockstepdv")) {
      ownFiles += summary(table, own).getFileCount();
    }
    return new Gauges(
        Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)),
        process.resolve("task").toFile().list().length,
        process.resolve("fd").toFile().list().length,
        ownFiles,
        summary(table, "_delta_log").getFileCount());
  }

  /** Compaction and cleaning make every gauge swing, so the late lows meet the early highs. */
  private static void assertFlat(List<Gauges> all, ToLongFunction<Gauges> gauge) {
    long early = all.stream().limit(all.size() / 2).mapToLong(gauge).max().orElseThrow();
    long late = all.stream().skip(all.size() / 2).mapToLong(gauge).min().orElseThrow();
    assertThat(late).as("%s", all).isLessThanOrEqualTo(early * 11 / 10);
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

  private void assertSameRows(HudiTable table, String columns) throws Exception {
    List<List<Object>> expected = Trino.rowsOf(table.hudi().selectExpr(columns.split(",")));
    for (String format : List.of("iceberg", "delta")) {
      assertThat(trino.run("SELECT " + columns + " FROM " + entry(format)))
          .as(format)
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  private Path log() {
    return folder.resolve("streamer.log");
  }

  private static String entry(String format) {
    return format + ".analytics.trips_" + format;
  }

  private static ContentSummary summary(HudiTable table, String child) throws IOException {
    Configuration hadoop = Spark.writer().sparkContext().hadoopConfiguration();
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(table.basePath(), child);
    return path.getFileSystem(hadoop).getContentSummary(path);
  }
}
