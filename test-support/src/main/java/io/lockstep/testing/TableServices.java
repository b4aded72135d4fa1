package io.lockstep.testing;

import io.lockstep.testing.Timeline.Action;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.hudi.avro.model.HoodieActionInstant;
import org.apache.hudi.avro.model.HoodieCleanFileInfo;
import org.apache.hudi.avro.model.HoodieCleanMetadata;
import org.apache.hudi.avro.model.HoodieCleanPartitionMetadata;
import org.apache.hudi.avro.model.HoodieCleanerPlan;
import org.apache.hudi.avro.model.HoodieInstantInfo;
import org.apache.hudi.avro.model.HoodieRestoreMetadata;
import org.apache.hudi.avro.model.HoodieRestorePlan;
import org.apache.hudi.avro.model.HoodieRollbackMetadata;
import org.apache.hudi.avro.model.HoodieRollbackPartitionMetadata;
import org.apache.hudi.avro.model.HoodieRollbackPlan;
import org.apache.hudi.avro.model.HoodieRollbackRequest;
import org.apache.hudi.common.table.timeline.TimelineMetadataUtils;
import org.jspecify.annotations.Nullable;

/** Clean, rollback, savepoint and restore on a synthetic table, in the order of Hudi's steps. */
final class TableServices {
  private final Timeline timeline;
  private final List<FileGroup> groups;
  private final Map<String, Set<String>> savepointedFiles = new HashMap<>();

  TableServices(Timeline timeline, List<FileGroup> groups) {
    this.timeline = timeline;
    this.groups = groups;
  }

  /**
   * Deletes the files that {@code obsolete} names in each candidate group, unless savepointed. Like
   * Hudi, it leaves no instant if there are none.
   */
  void clean(
      Path base,
      String policy,
      @Nullable Action earliestRetained,
      String lastCommit,
      Collection<FileGroup> candidates,
      Function<FileGroup, List<Action>> obsolete)
      throws IOException {
    Map<String, List<String>> names = new TreeMap<>();
    Map<String, List<HoodieCleanFileInfo>> planned = new TreeMap<>();
    List<Path> files = new ArrayList<>();
    for (FileGroup group : candidates) {
      for (Action write : obsolete.apply(group)) {
        String name = group.fileName(write);
        if (savepointedFiles.values().stream().noneMatch(kept -> kept.contains(name))) {
          Path file = base.resolve(group.relativePath(write));
          add(names, group, name);
          add(planned, group, new HoodieCleanFileInfo("file:" + file, false));
          files.add(file);
          group.remove(write);
        }
      }
    }
    if (files.isEmpty()) {
      return;
    }
    HoodieActionInstant boundary =
        earliestRetained == null
            ? null
            : new HoodieActionInstant(earliestRetained.time, earliestRetained.type, "COMPLETED");
    Action clean =
        timeline.start(
            "clean",
            new HoodieCleanerPlan(
                boundary, lastCommit, policy, Map.of(), 2, planned, List.of(), Map.of()));
    for (Path file : files) {
      Files.delete(file);
    }
    Map<String, HoodieCleanPartitionMetadata> deleted = new TreeMap<>();
    names.forEach(
        (partition, gone) ->
            deleted.put(
                partition,
                new HoodieCleanPartitionMetadata(partition, policy, gone, gone, List.of(), false)));
    String retained = earliestRetained == null ? "" : earliestRetained.time;
    timeline.complete(
        clean,
        new HoodieCleanMetadata(
            clean.time, 1L, files.size(), retained, lastCommit, deleted, 2, Map.of(), Map.of()));
  }

  void savepoint(Action commit) throws IOException {
    Map<String, List<String>> names = new TreeMap<>();
    Set<String> kept = new HashSet<>();
    for (FileGroup group : groups) {
      Action current = group.current();
      if (current != null) {
        add(names, group, group.fileName(current));
        kept.add(group.fileName(current));
      }
    }
    savepointedFiles.put(commit.time, kept);
    timeline.complete(
        timeline.start(commit.time, Timeline.SAVEPOINT, null),
        TimelineMetadataUtils.convertSavepointMetadata("tests", "", names));
  }

  void deleteSavepoint(Action savepoint) throws IOException {
    timeline.remove(savepoint);
    savepointedFiles.remove(savepoint.time);
  }

  void rollback(Path base, Action write) throws IOException {
    List<HoodieRollbackRequest> requests = new ArrayList<>();
    for (FileGroup group : groups) {
      if (group.writes.contains(write)) {
        List<String> files = List.of("file:" + base.resolve(group.relativePath(write)));
        requests.add(new HoodieRollbackRequest(group.partitionPath(), "", "", files, Map.of()));
      }
    }
    Action rollback = timeline.start("rollback", new HoodieRollbackPlan(info(write), requests, 1));
    timeline.complete(rollback, undo(base, rollback, write));
  }

  void restore(Path base, String savepoint) throws IOException {
    List<Action> later = new ArrayList<>();
    for (Action action : timeline.active()) {
      if (action.time.compareTo(savepoint) > 0) {
        later.add(0, action);
      }
    }
    List<Action> writes = later.stream().filter(Action::writesData).toList();
    List<HoodieInstantInfo> infos = writes.stream().map(TableServices::info).toList();
    Action restore = timeline.start("restore", new HoodieRestorePlan(infos, 2, savepoint));
    Map<String, List<HoodieRollbackMetadata>> undone = new TreeMap<>();
    for (Action write : writes) {
      undone.put(write.time, List.of(undo(base, restore, write)));
    }
    List<String> times = writes.stream().map(write -> write.time).toList();
    timeline.complete(
        restore, new HoodieRestoreMetadata(restore.time, 1L, times, undone, 1, infos));
    for (Action action : later) {
      if (action.type.equals("rollback")) {
        timeline.remove(action);
      }
    }
  }

  private HoodieRollbackMetadata undo(Path base, Action cause, Action write) throws IOException {
    timeline.revertToInflight(write);
    Map<String, List<String>> files = new TreeMap<>();
    int count = 0;
    for (FileGroup group : groups) {
      if (group.writes.contains(write)) {
        group.remove(write);
        Path file = base.resolve(group.relativePath(write));
        Files.delete(file);
        add(files, group, "file:" + file);
        count++;
      }
      if (write.equals(group.replacedBy)) {
        group.replacedBy = null;
      }
    }
    timeline.remove(write);
    Map<String, HoodieRollbackPartitionMetadata> deleted = new TreeMap<>();
    files.forEach(
        (partition, gone) ->
            deleted.put(
                partition,
                new HoodieRollbackPartitionMetadata(
                    partition, gone, List.of(), Map.of(), Map.of())));
    return new HoodieRollbackMetadata(
        cause.time, 1L, count, List.of(write.time), deleted, 1, List.of(info(write)));
  }

  private static HoodieInstantInfo info(Action action) {
    return new HoodieInstantInfo(action.time, action.type);
  }

  private static <T> void add(Map<String, List<T>> byPartition, FileGroup group, T value) {
    byPartition.computeIfAbsent(group.partitionPath(), partition -> new ArrayList<>()).add(value);
  }
}
