package io.lockstep.hudi.source;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Chooses, among files, those that a snapshot query would read if only some writes had completed.
 */
final class Slicer {
  private final HudiTable table;
  private final Timeline timeline;
  private final Set<String> heldTimes;
  private final Supplier<ArchivedTimes> archive;

  Slicer(HudiTable table, List<HudiInstant> held) {
    this.table = table;
    this.timeline = table.timeline();
    this.heldTimes = held.stream().map(HudiInstant::time).collect(Collectors.toSet());
    this.archive = Suppliers.memoize(() -> new ArchivedTimes(table));
  }

  List<Slice> slices(List<DataFile> files) {
    return files.stream().collect(Collectors.groupingBy(DataFile::key)).values().stream()
        .map(this::slice)
        .filter(Objects::nonNull)
        .toList();
  }

  /** Of the files of one group; null if none of them counts. */
  @Nullable Slice slice(List<DataFile> group) {
    DataFile base =
        group.stream()
            .filter(file -> !file.isLog() && isHeld(file.instant()))
            .max(DataFile.BY_AGE)
            .orElse(null);
    if (base != null && !base.name().endsWith(".parquet")) {
      throw TableConfig.notParquet(base.path());
    }
    List<DataFile> logs =
        group.stream()
            .filter(file -> file.isLog() && amends(file, base))
            .sorted(DataFile.BY_AGE)
            .toList();
    return base == null && logs.isEmpty() ? null : new Slice(base, logs);
  }

  /** Logs written during a pending compaction go on amending the base file from before it. */
  private boolean amends(DataFile log, @Nullable DataFile base) {
    String instant = log.instant();
    boolean newer = base == null || instant.compareTo(base.instant()) >= 0;
    if (table.config().version() < 8) {
      // The name is that of a base file or of a compaction; the log
      // reader skips uncommitted blocks.
      return newer && (base != null || isHeld(instant) || isCompaction(instant));
    }
    return isHeld(instant)
        && (newer || completionTime(instant).compareTo(requireNonNull(base).instant()) >= 0);
  }

  private boolean isCompaction(String instant) {
    HudiInstant write = timeline.writes().get(instant);
    return write != null && Set.of("compaction", "commit").contains(write.action());
  }

  private String completionTime(String instant) {
    HudiInstant active = timeline.writes().get(instant);
    return active != null ? active.completionTime() : archive.get().completionTime(instant);
  }

  boolean isArchivedBase(DataFile file) {
    return !file.isLog() && timeline.isArchived(file.instant());
  }

  private boolean isHeld(String instant) {
    return heldTimes.contains(instant) || timeline.isArchived(instant);
  }
}
