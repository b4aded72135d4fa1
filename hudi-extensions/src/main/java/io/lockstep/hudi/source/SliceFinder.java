package io.lockstep.hudi.source;

import com.google.common.collect.Maps;
import io.lockstep.core.view.Retired;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the files of a table's groups, in commits or in listings, and has them cut into slices. */
final class SliceFinder {
  private final HudiTable table;
  private final Timeline timeline;
  private final List<HudiInstant> held;
  private final Collection<HudiInstant> cleansSince;
  private final PartitionLister lister;
  private final Slicer slicer;

  /**
   * Prepares a search.
   *
   * @param held the completed writes of the active timeline that count
   * @param cleansSince the cleans that may have deleted files of that state
   */
  SliceFinder(HudiTable table, List<HudiInstant> held, Collection<HudiInstant> cleansSince) {
    this.table = table;
    this.timeline = table.timeline();
    this.held = held;
    this.cleansSince = cleansSince;
    this.lister = new PartitionLister(table.environment(), table.config().basePath());
    this.slicer = new Slicer(table, held);
  }

  /** Every slice, in the order of the groups' keys. */
  List<Slice> all() throws IOException {
    List<Commit> commits = table.files().commits(held);
    Predicate<DataFile> live = table.files().notReplacedBy(held);
    // A task that Spark gave up on can leave a base file that its commit does not name.
    Map<String, long[]> named = new HashMap<>();
    for (int i = 0; i < held.size(); i++) {
      if (commits.get(i).known()) {
        named.put(
            held.get(i).time(),
            commits.get(i).written().stream()
                .mapToLong(file -> Retired.hash(file.name()))
                .sorted()
                .toArray());
      }
    }
    Predicate<DataFile> counts =
        file -> {
          long[] names = file.isLog() ? null : named.get(file.instant());
          return live.test(file)
              && (names == null || Arrays.binarySearch(names, Retired.hash(file.name())) >= 0);
        };
    List<Slice> slices = Collections.synchronizedList(new ArrayList<>());
    lister.forEachPartition(
        files -> slices.addAll(slicer.slices(files.stream().filter(counts).toList())));
    dropOrphans(slices, counts);
    return checked(slices, counts);
  }

  /** The slices of the groups that some writes touched, in the order of their keys. */
  List<Slice> touchedBy(List<HudiInstant> writes) throws IOException {
    List<DataFile> written = stillLive(writes);
    Set<String> keys = written.stream().map(DataFile::key).collect(Collectors.toSet());
    if (!table.config().isMergeOnRead()) {
      return sorted(slicer.slices(written));
    }
    // A delta commit names only the log files that it wrote.
    Predicate<DataFile> counts = file -> keys.contains(file.key());
    List<String> partitions = written.stream().map(DataFile::partition).distinct().toList();
    List<List<Slice>> found =
        table.environment().tasks().map(partitions, partition -> slicesIn(partition, counts));
    List<Slice> slices = checked(found.stream().flatMap(List::stream).toList(), counts);
    // While buckets are being resized, a write also logs to groups that do not count yet.
    if (slices.size() < slicer.slices(written).size()) {
      throw new FileNotFoundException(
          "Files that commit " + held.get(held.size() - 1).time() + " wrote are gone");
    }
    return slices;
  }

  /**
   * The files of some writes, without those of replaced groups. A write can end after an overwrite
   * has replaced its group. One that began later can have such a group only if it is a table
   * service, or if file IDs are fixed, as they are for non-blocking concurrency.
   */
  private List<DataFile> stillLive(List<HudiInstant> writes) throws IOException {
    List<Commit> commits = table.files().commits(writes);
    List<DataFile> written = commits.stream().flatMap(commit -> commit.written().stream()).toList();
    boolean anyCounts =
        commits.stream().anyMatch(Commit::keepsRows)
            || written.stream().anyMatch(DataFile::hasFixedId);
    String began = writes.stream().map(HudiInstant::time).min(Comparator.naturalOrder()).orElse("");
    List<HudiInstant> overlapping =
        held.stream()
            .filter(
                other ->
                    anyCounts
                        || other.time().compareTo(began) >= 0
                        || other.completionTime().compareTo(began) >= 0)
            .toList();
    return written.isEmpty()
        ? written
        : written.stream().filter(table.files().notReplacedBy(overlapping)).toList();
  }

  /** Lists again each partition in which an old base file turns out to be none of the table's. */
  private void dropOrphans(List<Slice> slices, Predicate<DataFile> counts) throws IOException {
    List<DataFile> archived =
        slices.stream().map(Slice::origin).filter(slicer::isArchivedBase).toList();
    if (archived.isEmpty() || !table.config().hasMetadataTable()) {
      return;
    }
    Map<String, Set<String>> listed = new MetadataTable(table).contradict(archived);
    slices.removeIf(slice -> listed.containsKey(slice.origin().partition()));
    for (Map.Entry<String, Set<String>> names : listed.entrySet()) {
      slices.addAll(
          slicesIn(
              names.getKey(),
              counts.and(
                  file -> !slicer.isArchivedBase(file) || names.getValue().contains(file.name()))));
    }
  }

  private List<Slice> slicesIn(String partition, Predicate<DataFile> counts) throws IOException {
    return slicer.slices(
        Twins.removed(table, lister.files(partition).stream().filter(counts).toList()));
  }

  /** A listing cannot show what was deleted before or during it, but the timeline can. */
  private List<Slice> checked(List<Slice> slices, Predicate<DataFile> counts) throws IOException {
    Timeline now = Timeline.of(table.environment().storage().list(table.config().timelinePath()));
    if (!timeline.undoings().containsAll(now.undoings())
        && !held.stream()
            .map(HudiInstant::time)
            .allMatch(time -> now.isCompleted(time) || now.isArchived(time))) {
      throw new FileNotFoundException("A commit was rolled back while the table was being listed");
    }
    List<HudiInstant> cleans = new ArrayList<>(cleansSince);
    cleans.addAll(
        Maps.filterKeys(now.cleans(), time -> !timeline.cleans().containsKey(time)).values());
    Map<String, List<DataFile>> deleted =
        table.files().deletedBy(cleans).stream()
            .filter(counts)
            .collect(Collectors.groupingBy(DataFile::key));
    if (!deleted.isEmpty()) {
      for (Slice slice : slices) {
        deleted.computeIfPresent(
            slice.origin().key(),
            (key, gone) -> Stream.concat(gone.stream(), Stream.ofNullable(slice.base())).toList());
      }
      for (List<DataFile> group : deleted.values()) {
        Slice whole = slicer.slice(group);
        if (whole != null && (whole.origin().sizeBytes() < 0 || !whole.logs().isEmpty())) {
          throw new FileNotFoundException("Hudi has cleaned " + whole.origin().path());
        }
      }
    }
    return sorted(slices);
  }

  private static List<Slice> sorted(List<Slice> slices) {
    Comparator<DataFile> byKey =
        Comparator.comparing(DataFile::partition).thenComparing(DataFile::name);
    return slices.stream().sorted(Comparator.comparing(Slice::origin, byKey)).toList();
  }
}
