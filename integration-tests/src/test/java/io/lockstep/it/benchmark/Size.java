package io.lockstep.it.benchmark;

import java.util.Locale;

/** One dimension of a workload. Each can be set on the command line. */
enum Size {
  FILES(10_000, "files in a table"),
  FILES_PER_PARTITION(100, "files in a partition"),
  COLUMNS(20, "columns in a table"),
  TABLES(1, "tables that are synced in turn"),
  COMMIT_FILES(10, "files that a commit rewrites"),
  SYNCS(100, "measured syncs, writes or queries"),
  WARM_UP(30, "unmeasured commits, first on a small table and then on the real one"),
  WAITING(1, "commits that wait for each sync"),
  HISTORY(0, "commits that are synced beforehand"),
  CLEANER_COMMITS(10, "commits whose files Hudi's cleaner keeps, 0 for all"),
  CALLBACK(0, "1 to drive Lockstep through its commit callback"),
  CATALOGS(0, "JDBC catalogs that follow each commit"),
  DELAY_MS(0, "milliseconds added to each storage request"),
  HEAP_MB(4096, "heap of the measured process"),
  ROWS(1_000_000, "rows in a table that Spark writes"),
  PARTITIONS(100, "partitions of that table"),
  ARRAYS(0, "array columns in it, whose files need stand-ins"),
  UPDATE_PERCENT(100, "share of its rows in each upsert");

  final int usual;
  final String meaning;

  Size(int usual, String meaning) {
    this.usual = usual;
    this.meaning = meaning;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
