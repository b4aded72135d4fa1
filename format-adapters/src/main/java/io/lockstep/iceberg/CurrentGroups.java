package io.lockstep.iceberg;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.Published;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the file groups of the current snapshot in its shards. */
final class CurrentGroups {
  private final ViewContext context;
  private final IcebergHead head;

  /** The manifests of the last look-up, which the draft is about to rewrite. */
  private final Map<String, List<Entry>> recent = new ConcurrentHashMap<>();

  CurrentGroups(ViewContext context, IcebergHead head) {
    this.context = context;
    this.head = head;
  }

  static boolean isOwn(ViewContext context, Entry entry) {
    return entry.path().equals(Storages.published(context.ownFolder()) + "/" + entry.fileName());
  }

  Map<String, Published> find(Collection<String> keys) throws IOException {
    NavigableMap<String, Shard> shards = shards();
    Set<String> wanted = new HashSet<>(keys);
    Map<String, Published> found = new ConcurrentHashMap<>();
    recent.clear();
    context
        .tasks()
        .forEach(
            keys.stream()
                .map(shards::floorKey)
                .distinct()
                .map(start -> requireNonNull(shards.get(start)).data())
                .filter(Objects::nonNull)
                .toList(),
            manifest -> {
              List<Entry> entries = entries(manifest);
              recent.put(manifest.name(), entries);
              entries.stream()
                  .filter(entry -> entry.isLive() && wanted.contains(entry.key()))
                  .collect(Collectors.groupingBy(Entry::key))
                  .forEach((key, group) -> found.put(key, published(group)));
            });
    return found;
  }

  Map<String, String> origins() throws IOException {
    SnapshotRef current = head.document().current();
    if (head.state == null && current != null) {
      return Maps.toMap(
          new AnySnapshot(context, current.manifestList()).origins(), origin -> origin);
    }
    Map<String, String> origins = new ConcurrentHashMap<>();
    context
        .tasks()
        .forEach(
            shards().values().stream().map(Shard::data).filter(Objects::nonNull).toList(),
            manifest ->
                entries(manifest).stream()
                    .filter(Entry::isLive)
                    .forEach(entry -> origins.put(entry.key(), origin(entry))));
    return origins;
  }

  /** The current snapshot's shards; none if another tool wrote it, or it was written elsewhere. */
  synchronized NavigableMap<String, Shard> shards() throws IOException {
    if (head.shards == null) {
      SnapshotRef current = head.document().current();
      head.shards =
          current != null && head.hasFilesIn(context)
              ? ManifestList.read(
                      context.storage(), Manifests.pathOf(context, current.manifestList()))
                  .shards()
              : Shard.none();
    }
    return head.shards;
  }

  List<Entry> entries(ManifestRef manifest) throws IOException {
    List<Entry> known = recent.get(manifest.name());
    return known != null ? known : new Manifests(context, head.document()).read(manifest);
  }

  private Published published(List<Entry> group) {
    List<ViewFile> viewFiles = new ArrayList<>();
    for (Entry entry : group) {
      ViewFile.Role role =
          isOwn(context, entry) ? ViewFile.Role.ofStandIn(entry.fileName()) : ViewFile.Role.SOURCE;
      List<@Nullable Object> partition =
          IntStream.range(0, entry.partition().size())
              .mapToObj(i -> entry.partition().get(i, Object.class))
              .toList();
      String path = role == ViewFile.Role.SOURCE ? origin(entry) : entry.fileName();
      viewFiles.add(
          new ViewFile(role, path, entry.sizeBytes(), entry.rows(), partition, List.of(), null));
    }
    return new Published(origin(group.get(0)), group.get(0).revision(), viewFiles);
  }

  private String origin(Entry entry) {
    return entry.origin() != null
        ? entry.origin()
        : entry.path().substring(Storages.published(context.sourcePath()).length() + 1);
  }
}
