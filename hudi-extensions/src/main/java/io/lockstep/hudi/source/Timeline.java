package io.lockstep.hudi.source;

import io.lockstep.core.storage.FileInfo;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;

/**
 * The active timeline, from one listing. Each map is by requested time.
 *
 * @param writes the instants that add or replace files, completed or not
 * @param undoings the times of rollbacks and restores
 * @param lastRestore empty if there is none
 * @param start the writes before this time have been archived, and count as completed
 */
record Timeline(
    NavigableMap<String, HudiInstant> writes,
    NavigableMap<String, HudiInstant> cleans,
    Set<String> savepoints,
    Set<String> undoings,
    String lastRestore,
    boolean restoring,
    String start) {
  static Timeline of(List<FileInfo> listing) {
    NavigableMap<String, HudiInstant> writes = new TreeMap<>();
    NavigableMap<String, HudiInstant> cleans = new TreeMap<>();
    NavigableMap<String, HudiInstant> restores = new TreeMap<>();
    Set<String> savepoints = new TreeSet<>();
    Set<String> undoings = new TreeSet<>();
    BinaryOperator<HudiInstant> furthest = (one, other) -> one.completed() ? one : other;
    for (HudiInstant instant :
        listing.stream().flatMap(file -> HudiInstant.of(file).stream()).toList()) {
      switch (instant.action()) {
        case "commit",
            "deltacommit",
            "replacecommit",
            "compaction",
            "logcompaction",
            "clustering" ->
            writes.merge(instant.time(), instant, furthest);
        case "clean" -> cleans.merge(instant.time(), instant, furthest);
        case "restore" -> restores.merge(instant.time(), instant, furthest);
        case "rollback" -> undoings.add(instant.time());
        case "savepoint" -> {
          if (instant.completed()) {
            savepoints.add(instant.time());
          }
        }
        default -> {} // Indexing changes no rows.
      }
    }
    undoings.addAll(restores.keySet());
    List<String> completed =
        writes.values().stream().filter(HudiInstant::completed).map(HudiInstant::time).toList();
    // Archival may go on past a savepoint, and leave it behind on its own.
    String start =
        completed.stream()
            .filter(time -> !savepoints.contains(time))
            .findFirst()
            .orElse(completed.isEmpty() ? "" : completed.get(0));
    boolean restoring = !restores.isEmpty() && !restores.lastEntry().getValue().completed();
    return new Timeline(
        writes,
        cleans,
        savepoints,
        undoings,
        restores.isEmpty() ? "" : restores.lastKey(),
        restoring,
        start);
  }

  List<HudiInstant> completedWrites() {
    return writes.values().stream().filter(HudiInstant::completed).toList();
  }

  boolean isCompleted(String time) {
    HudiInstant write = writes.get(time);
    return write != null && write.completed();
  }

  /**
   * Whether later writes may be archived although this one is not, because a savepoint keeps it.
   * Archival always leaves at least two commits, so a single later one has nothing missing before
   * it.
   */
  boolean mayHaveGapAfter(String time) {
    return time.compareTo(start) < 0 && writes.tailMap(time, false).size() > 1;
  }

  boolean isArchived(String time) {
    return time.compareTo(start) < 0 && !writes.containsKey(time);
  }
}
