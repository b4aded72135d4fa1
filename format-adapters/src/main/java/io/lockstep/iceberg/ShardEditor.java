package io.lockstep.iceberg;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.Attempt;
import io.lockstep.core.view.Published;
import io.lockstep.core.view.Replacement;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.ManifestContent;
import org.jspecify.annotations.Nullable;

/** Rewrites shards for one snapshot, each on its own thread. */
final class ShardEditor {
  /**
   * Small enough to rewrite in a fraction of a millisecond, large enough to keep the list short.
   */
  static final int FILES_PER_SHARD = 256;

  private final ViewContext context;
  private final Manifests manifests;
  private final Tasks.Work<ManifestRef, List<Entry>> reader;
  private final Attempt attempt;
  private final DeleteFiles deleteFiles;
  private final @Nullable Long firstRowId;
  private final AtomicLong rowsNumbered = new AtomicLong();
  private final Totals totals = new Totals();
  private final Set<String> retiredFiles = ConcurrentHashMap.newKeySet();

  ShardEditor(
      ViewContext context,
      TableDocument document,
      Manifests manifests,
      Tasks.Work<ManifestRef, List<Entry>> reader,
      Attempt attempt) {
    this.context = context;
    this.manifests = manifests;
    this.reader = reader;
    this.attempt = attempt;
    this.deleteFiles = new DeleteFiles(context, attempt, document.formatVersion());
    this.firstRowId =
        document.formatVersion() >= 3 ? document.header().path("next-row-id").asLong() : null;
  }

  Totals totals() {
    return totals;
  }

  @Nullable Long firstRowId() {
    return firstRowId;
  }

  /** Relative to the view's own folder. */
  Set<String> retiredFiles() {
    return retiredFiles;
  }

  void retire(Shard shard) {
    shard.manifests().forEach(manifest -> retiredFiles.add("metadata/" + manifest.name()));
  }

  /** The new entries of a replacement. Writes its delete file, if it needs one. */
  Additions additions(Replacement replacement) throws IOException {
    Published after = replacement.after();
    List<Entry> data = new ArrayList<>();
    List<Entry> deletes = new ArrayList<>();
    if (after != null) {
      for (ViewFile file : replacement.added()) {
        Long rowId = firstRowId == null ? null : firstRowId + rowsNumbered.getAndAdd(file.rows());
        EntryCodec.NewFile added =
            new EntryCodec.NewFile(
                Storages.published(context.pathOf(file)),
                file,
                manifests.schema()::findType,
                null,
                null);
        Entry entry = manifests.codec().added(replacement.key(), added, attempt, rowId);
        data.add(after.isPlain() ? entry : entry.ofRevision(after.origin(), after.revision()));
      }
      ViewFile base = after.base();
      if (base != null && !replacement.deletedRows().isEmpty()) {
        deletes.add(
            manifests
                .codec()
                .added(
                    replacement.key(),
                    deleteFiles.write(base, replacement.deletedRows()),
                    attempt,
                    null));
      }
    }
    data.forEach(entry -> totals.count(entry, false));
    deletes.forEach(entry -> totals.count(entry, true));
    return new Additions(replacement, data, deletes);
  }

  record Additions(Replacement replacement, List<Entry> data, List<Entry> deletes) {}

  /** Applies changes to neighbouring shards, and returns the shards that take their place. */
  Map<String, Shard> rewrite(String start, List<Shard> old, List<Additions> changes)
      throws IOException {
    Map<String, Replacement> byKey = new HashMap<>();
    List<Entry> data = new ArrayList<>();
    List<Entry> deletes = new ArrayList<>();
    changes.forEach(change -> byKey.put(change.replacement().key(), change.replacement()));
    for (Shard shard : old) {
      carry(shard.data(), byKey, data);
      carry(shard.deletes(), byKey, deletes);
      retire(shard);
    }
    changes.forEach(change -> data.addAll(change.data()));
    changes.forEach(change -> deletes.addAll(change.deletes()));
    data.sort(Comparator.comparing(Entry::key));
    NavigableMap<String, List<Entry>> parts = split(start, data);
    Map<String, List<Entry>> deleteParts =
        deletes.stream().collect(Collectors.groupingBy(entry -> parts.floorKey(entry.key())));
    Tasks.Work<String, Shard> write =
        key ->
            new Shard(
                manifests.write(
                    requireNonNull(parts.get(key)), ManifestContent.DATA, attempt, firstRowId),
                manifests.write(
                    deleteParts.getOrDefault(key, List.of()),
                    ManifestContent.DELETES,
                    attempt,
                    null));
    List<String> starts = List.copyOf(parts.keySet());
    List<Shard> written = context.tasks().map(starts, write);
    return IntStream.range(0, starts.size())
        .boxed()
        .collect(Collectors.toMap(starts::get, written::get));
  }

  private void carry(
      @Nullable ManifestRef manifest, Map<String, Replacement> replacements, List<Entry> into)
      throws IOException {
    if (manifest == null) {
      return;
    }
    for (Entry entry : reader.apply(manifest)) {
      Replacement replacement = replacements.get(entry.key());
      Published after = replacement == null ? null : replacement.after();
      if (entry.snapshotId() == attempt.id()) {
        into.add(entry);
      } else if (entry.isLive() && replacement == null) {
        into.add(existing(entry));
      } else if (entry.isLive()
          && after != null
          && after.files().stream().anyMatch(file -> file.path().endsWith(entry.fileName()))) {
        into.add(existing(entry).ofRevision(after.origin(), after.revision()));
      } else if (entry.isLive()) {
        Entry deleted = EntryCodec.restate(entry, Entry.Status.DELETED, attempt.id());
        totals.count(deleted, manifest.holdsDeletes());
        retireIfOwn(entry);
        into.add(deleted);
      }
    }
  }

  void retireIfOwn(Entry entry) {
    if (CurrentGroups.isOwn(context, entry)) {
      retiredFiles.add(entry.fileName());
    }
  }

  private static Entry existing(Entry entry) throws IOException {
    return entry.status() == Entry.Status.EXISTING
        ? entry
        : EntryCodec.restate(entry, Entry.Status.EXISTING, entry.snapshotId());
  }

  /** Cuts sorted entries between groups, each part starting at the shortest key that parts them. */
  private static NavigableMap<String, List<Entry>> split(String start, List<Entry> entries) {
    int parts =
        (int)
            Math.max(
                1,
                Math.round(
                    entries.stream().filter(Entry::isLive).count() / (double) FILES_PER_SHARD));
    int size = entries.size() / parts + 1;
    NavigableMap<String, List<Entry>> result = new TreeMap<>();
    List<Entry> part = new ArrayList<>();
    result.put(start, part);
    for (Entry entry : entries) {
      String previous = part.size() < size ? entry.key() : part.get(part.size() - 1).key();
      if (!previous.equals(entry.key())) {
        int shared = Strings.commonPrefix(previous, entry.key()).length();
        part = new ArrayList<>();
        result.put(entry.key().substring(0, entry.key().offsetByCodePoints(shared, 1)), part);
      }
      part.add(entry);
    }
    return result;
  }
}
