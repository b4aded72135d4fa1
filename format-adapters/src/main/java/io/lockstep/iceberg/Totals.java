package io.lockstep.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;

/** The counts of a snapshot's summary. Thread-safe. */
final class Totals {
  private static final List<Count> COUNTS =
      List.of(
          new Count("data-files", "deleted", false, entry -> 1),
          new Count("records", "deleted", false, Entry::rows),
          new Count("delete-files", "removed", true, entry -> 1),
          new Count("position-deletes", "removed", true, Entry::rows));

  private final Map<String, Long> changes = new ConcurrentHashMap<>();

  private record Count(
      String name, String removal, boolean ofDeletes, ToLongFunction<Entry> measure) {}

  /** Counts an entry that this snapshot adds or deletes. */
  void count(Entry entry, boolean isDeleteFile) {
    for (Count count : COUNTS) {
      if (count.ofDeletes == isDeleteFile) {
        changes.merge(
            (entry.isLive() ? "added" : count.removal) + "-" + count.name,
            count.measure.applyAsLong(entry),
            Long::sum);
      }
    }
    changes.merge(
        entry.isLive() ? "added-files-size" : "removed-files-size", entry.sizeBytes(), Long::sum);
  }

  long addedRows() {
    return changes.getOrDefault("added-records", 0L);
  }

  void putInto(ObjectNode summary, JsonNode previous) {
    new TreeMap<>(changes).forEach((name, value) -> summary.put(name, value.toString()));
    COUNTS.forEach(count -> putTotal(summary, previous, count.name, count.removal));
    putTotal(summary, previous, "files-size", "removed");
    summary.put("total-equality-deletes", "0");
  }

  private void putTotal(ObjectNode summary, JsonNode previous, String name, String removal) {
    long change =
        changes.getOrDefault("added-" + name, 0L) - changes.getOrDefault(removal + "-" + name, 0L);
    summary.put("total-" + name, Long.toString(previous.path("total-" + name).asLong() + change));
  }
}
