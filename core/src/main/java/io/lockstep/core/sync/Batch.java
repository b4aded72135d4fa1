package io.lockstep.core.sync;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.lockstep.core.describe.DescribeJob;
import io.lockstep.core.describe.Description;
import io.lockstep.core.describe.PartitionMismatch;
import io.lockstep.core.describe.RewriteJob;
import io.lockstep.core.parquet.Quirk;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.run.Workers;
import io.lockstep.core.schema.FileName;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.SourceGroup;
import io.lockstep.core.view.Published;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Compares some of the source's groups with each view, reading each file once for all of them. */
final class Batch {
  private final Workers workers;
  private final Tasks tasks;
  private final PendingVersions pending;
  private final List<SourceGroup> groups;
  private final boolean whole;
  private final String sourcePath;
  private final Map<PendingVersion, List<GroupUpdate>> updates = new ConcurrentHashMap<>();
  private TableModel model;

  Batch(
      Workers workers,
      PendingVersions pending,
      List<SourceGroup> groups,
      boolean whole,
      TableModel model) {
    this.workers = workers;
    this.tasks = workers.environment().tasks();
    this.pending = pending;
    this.groups = groups;
    this.whole = whole;
    this.model = model;
    this.sourcePath = pending.sound().get(0).open.context().sourcePath();
  }

  /** Applies the differences to the drafts, and returns the model with any names that it learnt. */
  TableModel apply() throws IOException {
    // What a commit touched has changed, so its footers can be on their way during the look-up.
    Future<Map<String, Description>> early = whole ? null : tasks.start(() -> describe(groups));
    compare();
    Map<String, Description> descriptions =
        early != null
            ? tasks.await(early)
            : describe(updatesByGroup().values().stream().map(same -> same.get(0).group).toList());
    judge(descriptions);
    Map<String, RewriteJob.Result> written = rewrite(descriptions);
    pending.each(
        version ->
            version.apply(
                updatesOf(version).stream()
                    .map(
                        update ->
                            update.finish(
                                written.getOrDefault(
                                    update.group.key(), RewriteJob.Result.NOTHING)))
                    .filter(Objects::nonNull)
                    .toList()));
    return model;
  }

  /** The first view's answer serves the others where it can: Iceberg finds a file far faster. */
  private void compare() {
    List<String> keys = groups.stream().map(SourceGroup::key).toList();
    PendingVersion first = pending.sound().get(0);
    CompletableFuture<Optional<Map<String, Published>>> firstAnswer = new CompletableFuture<>();
    pending.each(
        version -> {
          Map<String, Published> found;
          if (version.equals(first)) {
            try {
              found = version.find(keys);
              firstAnswer.complete(
                  Optional.of(found)
                      .filter(all -> all.values().stream().allMatch(Published::isPlain)));
            } finally {
              firstAnswer.complete(Optional.empty());
            }
          } else {
            Optional<Map<String, Published>> shared =
                !whole && version.mirrors(first)
                    ? firstAnswer.completeOnTimeout(Optional.empty(), 1, TimeUnit.SECONDS).join()
                    : Optional.empty();
            found = shared.isPresent() ? shared.get() : version.find(keys);
          }
          updates.put(version, toUpdates(version, found));
        });
  }

  private List<GroupUpdate> toUpdates(PendingVersion version, Map<String, Published> found) {
    return groups.stream()
        .map(group -> new GroupUpdate(version, group, found.get(group.key())))
        .filter(update -> !update.isNeedless())
        .toList();
  }

  private Map<String, Description> describe(List<SourceGroup> wanted) throws IOException {
    List<DescribeJob> jobs =
        wanted.stream()
            .filter(group -> group.base() != null)
            .map(group -> new DescribeJob(sourcePath, group, model))
            .toList();
    return byKey(Lists.transform(jobs, DescribeJob::group), workers.light(jobs));
  }

  private void judge(Map<String, Description> descriptions) {
    IdentityHashMap<List<FileName>, Boolean> identified = new IdentityHashMap<>();
    for (PendingVersion version : pending.sound()) {
      List<GroupUpdate> own = updatesOf(version);
      for (GroupUpdate update : own) {
        Description description = descriptions.get(update.group.key());
        if (description != null) {
          boolean known = identified.computeIfAbsent(description.names(), this::admit);
          update.describe(
              description.file(),
              known
                  ? description.quirks()
                  : Sets.union(description.quirks(), Set.of(Quirk.FIELD_IDS)));
        }
      }
      version.standIns.beginBatch(own.stream().mapToLong(GroupUpdate::freedBytes).sum());
      // Files that would be misread have the first claim on the budget.
      version
          .open
          .outcome()
          .attempt(
              () ->
                  own.stream()
                      .sorted(Comparator.comparing(GroupUpdate::verdict).reversed())
                      .forEach(GroupUpdate::planStandIns));
    }
  }

  private boolean admit(List<FileName> names) {
    model = model.with(model.columns().admit(names));
    return model.columns().identifies(names);
  }

  /**
   * A failure here, such as a merger that cannot be loaded, stops only the views that need rows.
   */
  private Map<String, RewriteJob.Result> rewrite(Map<String, Description> descriptions)
      throws IOException {
    List<RewriteJob> jobs = new ArrayList<>();
    for (List<GroupUpdate> same : updatesByGroup().values()) {
      if (same.stream().anyMatch(GroupUpdate::writesStandIns)) {
        SourceGroup group = same.get(0).group;
        Description base = descriptions.get(group.key());
        jobs.add(
            new RewriteJob(
                sourcePath,
                group,
                base == null ? 0 : base.file().sizeBytes(),
                model,
                same.stream().flatMap(GroupUpdate::copyPath).toList(),
                same.stream().flatMap(GroupUpdate::amendedPath).toList()));
      }
    }
    try {
      return byKey(
          Lists.transform(jobs, RewriteJob::group),
          workers.heavy(jobs, jobs.stream().mapToLong(RewriteJob::inputBytes).sum()));
    } catch (PartitionMismatch | FileNotFoundException e) {
      throw e;
    } catch (IOException | RuntimeException | LinkageError e) {
      pending.sound().stream()
          .filter(version -> updatesOf(version).stream().anyMatch(GroupUpdate::writesStandIns))
          .forEach(version -> version.open.outcome().failure = e);
      return Map.of();
    }
  }

  private List<GroupUpdate> updatesOf(PendingVersion version) {
    return updates.getOrDefault(version, List.of());
  }

  private Map<String, List<GroupUpdate>> updatesByGroup() {
    return pending.sound().stream()
        .flatMap(version -> updatesOf(version).stream())
        .collect(
            Collectors.groupingBy(
                update -> update.group.key(), LinkedHashMap::new, Collectors.toList()));
  }

  private static <R> Map<String, R> byKey(List<SourceGroup> groups, List<R> results) {
    Map<String, R> map = new HashMap<>();
    for (int i = 0; i < results.size(); i++) {
      map.put(groups.get(i).key(), results.get(i));
    }
    return map;
  }
}
