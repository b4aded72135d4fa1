package io.lockstep.iceberg;

import static java.util.Objects.requireNonNull;

import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.Attempt;
import io.lockstep.core.view.Retired;
import io.lockstep.core.view.ViewContext;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what snapshots retired, and deletes the manifest lists of those that have expired. */
record SnapshotFiles(ViewContext context, IcebergHead head) {
  /** Leaves out the files that a savepoint still needs. */
  Retired retired(long version) throws IOException {
    Retired stored = head.retired.get(version);
    if (stored == null) {
      stored = read(version);
      head.retired.put(version, stored);
    }
    List<String> unpinned =
        stored.ownFiles().stream()
            .filter(
                file ->
                    !head.snapshots.isPinned(
                        Attempt.versionOf(file.substring(file.indexOf('/') + 1)), version))
            .map(file -> context.ownFolder() + "/" + file)
            .toList();
    return new Retired(stored.origins(), unpinned);
  }

  /** Returns whether that was the last of the snapshots that XTable wrote. */
  boolean discardBefore(long version) throws IOException {
    SortedMap<Long, String> due = head.snapshots.expired().headMap(version);
    long collected = requireNonNull(head.state).history().collected();
    for (Map.Entry<Long, String> unpinned : due.headMap(Math.min(collected, version)).entrySet()) {
      deleteWhatOnlyItHeld(unpinned.getKey(), unpinned.getValue(), version);
    }
    context
        .tasks()
        .forEach(
            due.values().stream()
                .filter(this::isOwn)
                .map(list -> Manifests.pathOf(context, list))
                .toList(),
            context.storage()::delete);
    boolean inherited = !due.values().stream().allMatch(this::isOwn);
    due.clear();
    head.retired.keySet().removeIf(number -> number <= version);
    return inherited
        && Stream.concat(
                head.snapshots.expired().values().stream(),
                head.document().snapshots().map(SnapshotRef::manifestList))
            .allMatch(this::isOwn);
  }

  private Retired read(long version) throws IOException {
    String list = head.snapshots.manifestList(version);
    SnapshotRef listed = head.snapshots.listed(version);
    try {
      if (list != null && isOwn(list)) {
        return ManifestList.readRetired(context.storage(), Manifests.pathOf(context, list));
      } else if (listed != null) {
        List<String> removed =
            new AnySnapshot(context, listed.manifestList()).originsRemovedBy(listed.id());
        return new Retired(
            removed.stream().map(Retired::hash).collect(Collectors.toSet()), List.of());
      }
      return Retired.NOTHING;
    } catch (FileNotFoundException e) {
      return Retired.NOTHING;
    }
  }

  /** The files that were spared for a savepoint, which has now gone. */
  private void deleteWhatOnlyItHeld(long number, String list, long oldestWhole) throws IOException {
    if (!isOwn(list) || context.storage().stat(Manifests.pathOf(context, list)).isEmpty()) {
      return;
    }
    Set<String> garbage;
    try {
      garbage = new AnySnapshot(context, list).allFiles();
    } catch (FileNotFoundException e) {
      return; // An earlier try got as far as its manifests.
    }
    for (String neighbour : head.snapshots.neighbours(number, oldestWhole)) {
      garbage.removeAll(new AnySnapshot(context, neighbour).allFiles());
    }
    garbage.removeIf(path -> !path.startsWith(context.ownFolder() + "/"));
    context.tasks().forEach(garbage, context.storage()::delete);
  }

  private boolean isOwn(String manifestList) {
    return manifestList.startsWith(Storages.published(Manifests.folder(context)) + "/");
  }
}
