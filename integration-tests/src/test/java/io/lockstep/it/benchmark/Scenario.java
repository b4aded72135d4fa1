package io.lockstep.it.benchmark;

import static io.lockstep.it.benchmark.Size.ARRAYS;
import static io.lockstep.it.benchmark.Size.CALLBACK;
import static io.lockstep.it.benchmark.Size.CATALOGS;
import static io.lockstep.it.benchmark.Size.CLEANER_COMMITS;
import static io.lockstep.it.benchmark.Size.COLUMNS;
import static io.lockstep.it.benchmark.Size.COMMIT_FILES;
import static io.lockstep.it.benchmark.Size.DELAY_MS;
import static io.lockstep.it.benchmark.Size.FILES;
import static io.lockstep.it.benchmark.Size.FILES_PER_PARTITION;
import static io.lockstep.it.benchmark.Size.HEAP_MB;
import static io.lockstep.it.benchmark.Size.HISTORY;
import static io.lockstep.it.benchmark.Size.SYNCS;
import static io.lockstep.it.benchmark.Size.TABLES;
import static io.lockstep.it.benchmark.Size.UPDATE_PERCENT;
import static io.lockstep.it.benchmark.Size.WAITING;
import static io.lockstep.it.benchmark.Size.WARM_UP;

import java.util.List;
import java.util.Map;

/**
 * One question that the benchmark answers.
 *
 * @param sizes where the workload differs from each size's usual value
 * @param reference if not empty, the changes that give the easy case with which Lockstep is
 *     compared to itself; otherwise it is compared to the stock writers or to Hudi
 */
record Scenario(
    String name,
    String question,
    Kind kind,
    Map<Size, Integer> sizes,
    Map<Size, Integer> reference) {

  static final List<Scenario> ALL =
      List.of(
          against("upsert", "10 files of 100,000", Kind.SYNC, Map.of(FILES, 100_000)),
          against(
              "latency", "10 files of 10,000, 20 ms a request", Kind.SYNC, Map.of(DELAY_MS, 20)),
          growth(
              "scale",
              "1,000,000 files against 1,000, in 512 MB",
              Map.of(FILES, 1_000_000, HEAP_MB, 512),
              Map.of(FILES, 1_000)),
          against(
              "first-sync", "a first sync of 100,000", Kind.SYNC, Map.of(FILES, 100_000, SYNCS, 0)),
          against(
              "first-sync-latency",
              "a first sync of 100,000, 20 ms a request",
              Kind.SYNC,
              Map.of(FILES, 100_000, SYNCS, 0, DELAY_MS, 20)),
          growth(
              "history",
              "10,000 snapshots retained against 10",
              Map.of(FILES, 1_000, HISTORY, 10_000, CLEANER_COMMITS, 0, SYNCS, 600),
              Map.of(HISTORY, 2_000, CLEANER_COMMITS, 10)),
          new Scenario(
              "fresh-process",
              "one commit in a new JVM, 100,000 files against 1,000",
              Kind.FRESH_PROCESS,
              Map.of(FILES, 100_000, SYNCS, 10),
              Map.of(FILES, 1_000)),
          against(
              "planning",
              "readers plan a query after 1,000 commits",
              Kind.PLANNING,
              Map.of(HISTORY, 1_000, SYNCS, 10)),
          against(
              "spark-cow",
              "Spark upserts 1,000,000 rows, copy-on-write",
              Kind.COPY_ON_WRITE,
              Map.of(SYNCS, 3)),
          against(
              "spark-mor",
              "Spark upserts 1,000,000 rows, merge-on-read",
              Kind.MERGE_ON_READ,
              Map.of(SYNCS, 3)),
          against(
              "spark-mor-sparse",
              "Spark upserts 2% of 1,000,000 rows, merge-on-read",
              Kind.MERGE_ON_READ,
              Map.of(SYNCS, 3, UPDATE_PERCENT, 2)),
          against(
              "spark-stand-ins",
              "the copy-on-write upsert, with an array column",
              Kind.COPY_ON_WRITE,
              Map.of(SYNCS, 3, ARRAYS, 1)),
          growth(
              "callback",
              "the commit callback against the sync tool",
              Map.of(CALLBACK, 1),
              Map.of(CALLBACK, 0)),
          growth("catalogs", "two catalogs against none", Map.of(CATALOGS, 2), Map.of(CATALOGS, 0)),
          growth(
              "one-partition",
              "100,000 files in one partition against 1,000 partitions",
              Map.of(FILES, 100_000, FILES_PER_PARTITION, Integer.MAX_VALUE),
              Map.of(FILES_PER_PARTITION, 100)),
          growth(
              "tiny-partitions",
              "100,000 partitions of one file against 1,000 partitions",
              Map.of(FILES, 100_000, FILES_PER_PARTITION, 1),
              Map.of(FILES_PER_PARTITION, 100)),
          growth(
              "wide-schema",
              "1,000 columns against 20",
              Map.of(COLUMNS, 1_000, SYNCS, 30),
              Map.of(COLUMNS, 20)),
          growth(
              "big-commit",
              "a commit of 10,000 files against 1,000",
              Map.of(FILES, 100_000, COMMIT_FILES, 10_000, SYNCS, 3, WARM_UP, 1),
              Map.of(COMMIT_FILES, 1_000)),
          growth(
              "backlog",
              "1,000 commits waiting against 100",
              Map.of(WAITING, 1_000, SYNCS, 1),
              Map.of(WAITING, 100)),
          growth(
              "many-tables",
              "500 tables in one process against one",
              Map.of(FILES, 100, TABLES, 500, SYNCS, 1_000),
              Map.of(TABLES, 1)),
          new Scenario(
              "command-line",
              "sync, status and verify, 100,000 files against 1,000",
              Kind.COMMAND_LINE,
              Map.of(FILES, 100_000, SYNCS, 5),
              Map.of(FILES, 1_000)),
          new Scenario(
              "command-line-tables",
              "the same, 500 tables in one dataset file against 50",
              Kind.COMMAND_LINE,
              Map.of(FILES, 100, TABLES, 500, SYNCS, 2),
              Map.of(TABLES, 50)));

  /** Whether the stock writers, which know nothing of Hudi, can run it. */
  boolean hasStockBaseline() {
    return reference.isEmpty() && (kind == Kind.SYNC || kind == Kind.PLANNING);
  }

  private static Scenario against(
      String name, String question, Kind kind, Map<Size, Integer> sizes) {
    return new Scenario(name, question, kind, sizes, Map.of());
  }

  private static Scenario growth(
      String name, String question, Map<Size, Integer> sizes, Map<Size, Integer> reference) {
    return new Scenario(name, question, Kind.SYNC, sizes, reference);
  }

  /** What is measured. */
  enum Kind {
    SYNC,
    FRESH_PROCESS,
    PLANNING,
    COMMAND_LINE,
    COPY_ON_WRITE,
    MERGE_ON_READ
  }
}
