package io.lockstep.iceberg;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockstep.core.Json;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.Attempt;
import io.lockstep.core.view.Draft;
import io.lockstep.core.view.Publication;
import io.lockstep.core.view.Replacement;
import io.lockstep.core.view.Retired;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The next snapshot. It rewrites the shards that its groups fall in, and reuses the others. */
final class IcebergDraft implements Draft {
  private final IcebergView view;
  private final ViewContext context;
  private final Plan plan;
  private final TableDocument shaped;
  private final NavigableMap<String, Shard> shards;
  private final ShardEditor editor;
  private final Set<String> rewritten = new TreeSet<>();

  /**
   * Starts a draft.
   *
   * @param shaped the newest document, with the plan's schema and partitioning
   */
  IcebergDraft(
      IcebergView view, CurrentGroups current, ViewContext context, Plan plan, TableDocument shaped)
      throws IOException {
    this.view = view;
    this.context = context;
    this.plan = plan;
    this.shaped = shaped;
    Manifests manifests = new Manifests(context, shaped);
    this.editor =
        new ShardEditor(
            context,
            shaped,
            manifests,
            plan.rebuild() ? manifests::read : current::entries,
            plan.attempt());
    this.shards = new TreeMap<>(current.shards());
    if (plan.rebuild()) {
      List<ManifestRef> all = shards.values().stream().flatMap(Shard::manifests).toList();
      context
          .tasks()
          .forEach(
              all,
              manifest ->
                  current.entries(manifest).stream()
                      .filter(Entry::isLive)
                      .forEach(editor::retireIfOwn));
    }
    // A shard whose files have all gone was kept for one snapshot, to show that they went.
    Predicate<Shard> dropped = shard -> plan.rebuild() || shard.liveFiles() == 0;
    shards.values().stream().filter(dropped).forEach(editor::retire);
    shards.values().removeIf(dropped);
    shards.put("", shards.isEmpty() ? Shard.EMPTY : shards.pollFirstEntry().getValue());
  }

  @Override
  public void apply(List<Replacement> batch) throws IOException {
    boolean writes = batch.stream().anyMatch(replacement -> !replacement.deletedRows().isEmpty());
    List<ShardEditor.Additions> additions =
        context.tasks().map(batch, writes ? 16 : 1, editor::additions);
    Map<String, List<ShardEditor.Additions>> byShard =
        additions.stream()
            .collect(Collectors.groupingBy(change -> shards.floorKey(change.replacement().key())));
    List<Map<String, Shard>> results =
        context
            .tasks()
            .map(
                List.copyOf(byShard.entrySet()),
                shard ->
                    editor.rewrite(
                        shard.getKey(), List.of(shards.get(shard.getKey())), shard.getValue()));
    for (Map<String, Shard> result : results) {
      shards.putAll(result);
      rewritten.addAll(result.keySet());
    }
  }

  @Override
  public void commit(Publication publication) throws IOException {
    joinSmallShards();
    Attempt attempt = plan.attempt();
    SnapshotRef parent = shaped.current();
    String listPath = Manifests.folder(context) + "/" + attempt.newName("snap", "avro");
    ManifestList list =
        new ManifestList(
            shards, new Retired(publication.retiredOrigins(), List.copyOf(editor.retiredFiles())));
    ObjectNode snapshot =
        Json.object().put("snapshot-id", attempt.id()).put("sequence-number", attempt.version());
    if (parent != null) {
      snapshot.put("parent-snapshot-id", parent.id());
    }
    ObjectNode header = shaped.header().put("last-sequence-number", attempt.version());
    Long firstRowId = editor.firstRowId();
    if (firstRowId != null) {
      snapshot.put("first-row-id", firstRowId).put("added-rows", editor.totals().addedRows());
      header.put("next-row-id", firstRowId + editor.totals().addedRows());
    }
    Map<String, Object> listHeader =
        new HashMap<>(Map.of("format-version", shaped.formatVersion()));
    snapshot
        .properties()
        .forEach(field -> listHeader.put(field.getKey(), field.getValue().asText()));
    list.write(context.storage(), listPath, listHeader);

    snapshot
        .put("timestamp-ms", publication.state().timeMillis())
        .put("manifest-list", Storages.published(listPath));
    snapshot.set("schema-id", header.get("current-schema-id"));
    ObjectNode summary = snapshot.putObject("summary");
    summary
        .put("operation", publication.operation().name().toLowerCase(Locale.ROOT))
        .put(SnapshotRef.COMMIT, publication.state().commit());
    editor
        .totals()
        .putInto(
            summary,
            parent == null || plan.rebuild() ? MissingNode.getInstance() : parent.summary());
    List<SnapshotRef> main = new ArrayList<>(shaped.main());
    main.add(SnapshotRef.of(snapshot));
    view.commit(
        new TableDocument(header, main, shaped.pinned(), shaped.tags()),
        list,
        publication.state(),
        publication.savepoints());
  }

  /** Clustering leaves nearly empty shards, which would otherwise pile up. */
  private void joinSmallShards() throws IOException {
    for (String start : rewritten) {
      Shard shard = shards.get(start);
      Map.Entry<String, Shard> before = shards.lowerEntry(start);
      if (shard != null
          && before != null
          && shard.liveFiles() > 0
          && shard.liveFiles() + before.getValue().liveFiles() <= ShardEditor.FILES_PER_SHARD / 2) {
        shards.remove(start);
        shards.putAll(
            editor.rewrite(before.getKey(), List.of(before.getValue(), shard), List.of()));
      }
    }
  }
}
