package io.lockstep.iceberg;

import com.fasterxml.jackson.core.type.TypeReference;
import io.lockstep.core.Json;
import io.lockstep.core.view.History;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots whose manifest lists are on storage: those that a document lists, and those that
 * have expired but are not deleted yet.
 *
 * @param expired manifest lists by sequence number
 */
record Snapshots(TableDocument document, NavigableMap<Long, String> expired) {
  private static final String TAG_PREFIX = "savepoint_";

  static Snapshots of(TableDocument document) throws IOException {
    String stored = document.properties().path(Headers.EXPIRED).asText("{}");
    return new Snapshots(
        document, Json.MAPPER.readValue(stored, new TypeReference<TreeMap<Long, String>>() {}));
  }

  /** The snapshots of {@code next} that a history and savepoints leave. */
  Snapshots retain(TableDocument next, History history, Set<String> savepoints) {
    Map<String, Long> tags = new TreeMap<>();
    if (!savepoints.isEmpty()) {
      next.snapshots()
          .filter(s -> savepoints.contains(s.commit()))
          .forEach(s -> tags.put(TAG_PREFIX + s.commit(), s.id()));
    }
    NavigableMap<Long, String> gone = new TreeMap<>(expired);
    List<SnapshotRef> pinned = new ArrayList<>();
    List<SnapshotRef> main = new ArrayList<>(next.main().size());
    next.snapshots()
        .forEach(
            snapshot -> {
              if (snapshot.number() >= history.floor()) {
                main.add(snapshot);
              } else if (tags.containsValue(snapshot.id())) {
                pinned.add(snapshot);
              } else {
                gone.put(snapshot.number(), snapshot.manifestList());
              }
            });
    return new Snapshots(new TableDocument(next.header(), main, pinned, tags), gone);
  }

  boolean listsTheSameAs(Snapshots other) {
    return document.main().size() == other.document.main().size()
        && document.tags().equals(other.document.tags());
  }

  @Nullable SnapshotRef listed(long number) {
    return document
        .snapshots()
        .filter(snapshot -> snapshot.number() == number)
        .findFirst()
        .orElse(null);
  }

  @Nullable String manifestList(long number) {
    SnapshotRef listed = listed(number);
    return listed != null ? listed.manifestList() : expired.get(number);
  }

  /** Whether a pinned snapshot holds a file that was in the view between these versions. */
  boolean isPinned(long addedBy, long retiredBy) {
    return document.pinned().stream()
        .anyMatch(pinned -> pinned.number() >= addedBy && pinned.number() < retiredBy);
  }

  /** The manifest lists of the nearest snapshots on either side of an expired one. */
  List<String> neighbours(long number, long oldestWhole) {
    NavigableMap<Long, String> all = new TreeMap<>(expired.tailMap(oldestWhole));
    document.snapshots().forEach(snapshot -> all.put(snapshot.number(), snapshot.manifestList()));
    return Stream.of(all.lowerEntry(number), all.higherEntry(number))
        .filter(Objects::nonNull)
        .map(Map.Entry::getValue)
        .toList();
  }
}
