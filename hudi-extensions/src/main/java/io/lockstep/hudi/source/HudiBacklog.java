package io.lockstep.hudi.source;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.lockstep.core.Json;
import io.lockstep.core.schema.Partition;
import io.lockstep.core.schema.SourceSchema;
import io.lockstep.core.source.Backlog;
import io.lockstep.core.source.SourceChange;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** The completed writes that a cursor lacks, in the order in which they completed. */
final class HudiBacklog implements Backlog {
  private final HudiTable table;
  private final Timeline timeline;
  private final @Nullable Cursor cursor;

  /**
   * Whether the view must be compared with the whole table, since the cursor cannot be followed.
   */
  private final boolean lost;

  private final List<List<HudiInstant>> batches;
  private final Map<String, Integer> stepOf = new HashMap<>();
  private final List<Step> steps = new ArrayList<>();
  private final Partitioning partitioning;

  HudiBacklog(HudiTable table, @Nullable Cursor cursor) {
    this.table = table;
    this.timeline = table.timeline();
    this.cursor = cursor;
    this.lost = cursor == null || !cursor.fits(timeline);
    this.partitioning = new Partitioning(table.config(), table.writer());
    List<HudiInstant> completed = timeline.completedWrites();
    List<HudiInstant> waiting =
        completed.stream().filter(write -> cursor == null || !cursor.has(write.time())).toList();
    this.batches = lost || waiting.isEmpty() ? List.of(waiting) : inCompletionOrder(waiting);
    for (List<HudiInstant> batch : batches) {
      batch.forEach(write -> stepOf.put(write.time(), steps.size()));
      HudiInstant newest = Iterables.getLast(lost || batch.isEmpty() ? completed : batch, null);
      // After a rollback the view changes now, though to an older commit.
      boolean dated = newest != null && (cursor == null || !batch.isEmpty());
      long millis =
          dated
              ? requireNonNull(newest).completedAtMillis(table.config().timelineZone())
              : System.currentTimeMillis();
      steps.add(
          new Step(
              newest == null ? "" : newest.time(), millis, Math.max(batch.size(), lost ? 1 : 0)));
    }
  }

  @Override
  public List<Step> steps() {
    return steps;
  }

  @Override
  public String cursorAfter(int step) {
    String cleanedThrough = cursor == null ? "" : cursor.cleanedThrough();
    if (step == steps.size() - 1) {
      cleanedThrough =
          timeline.cleans().values().stream()
              .takeWhile(HudiInstant::completed)
              .map(HudiInstant::time)
              .reduce("", (older, newer) -> newer);
    }
    return Json.write(Cursor.of(timeline, time -> holds(step, time), cleanedThrough, isOldLine()));
  }

  @Override
  public boolean breaksHistory() {
    return cursor != null
        && ((lost && !cursor.done().isEmpty()) || cursor.mayHaveMissedCleans(timeline));
  }

  @Override
  public Set<String> cleaned() throws IOException {
    return table.files().deletedBy(unseenCleans()).stream()
        .map(DataFile::path)
        .collect(Collectors.toSet());
  }

  @Override
  public @Nullable SourceSchema schema(int step) throws IOException {
    return TableSchema.after(table, held(step)).map(TableSchema::converted).orElse(null);
  }

  @Override
  public Schema identify(String commit, int step) throws IOException {
    return SchemaHistory.at(
        SchemaHistory.since(
            table, TableSchema.after(table, held(step)).orElseThrow().internal(), commit),
        commit);
  }

  @Override
  public List<String> partitionedBy() {
    return table.config().partitionFields();
  }

  @Override
  public List<Partition> partitions(Schema schema) {
    return partitioning.fields(schema);
  }

  @Override
  public SourceChange change(int firstStep, int lastStep, boolean whole) throws IOException {
    List<HudiInstant> writes =
        batches.subList(firstStep, lastStep + 1).stream().flatMap(List::stream).toList();
    List<Commit> commits = lost ? List.of() : table.files().commits(writes);
    List<HudiInstant> held = held(lastStep);
    SliceFinder finder =
        new SliceFinder(table, held, lastStep == steps.size() - 1 ? List.of() : unseenCleans());
    boolean everything = whole || lost || !commits.stream().allMatch(Commit::known);
    List<Slice> slices = everything ? finder.all() : finder.touchedBy(writes);
    Groups groups = new Groups(table, partitioning, held, slices, isOldLine());
    boolean keepsRows = !commits.isEmpty() && commits.stream().allMatch(Commit::keepsRows);
    return new SourceChange(
        Lists.transform(slices, groups::of),
        everything ? Set.of() : Commit.replacedBy(commits),
        everything,
        keepsRows);
  }

  /**
   * Before table version 8 only a file's time tells when it completed, and a copy changes that. So
   * writes whose times are out of order there are published together.
   */
  private static List<List<HudiInstant>> inCompletionOrder(List<HudiInstant> writes) {
    if (writes.stream().noneMatch(write -> write.completionTime().isEmpty())) {
      return writes.stream()
          .sorted(Comparator.comparing(HudiInstant::completionTime))
          .map(List::of)
          .toList();
    }
    Deque<List<HudiInstant>> batches = new ArrayDeque<>();
    for (HudiInstant write : writes) {
      List<HudiInstant> batch = Lists.newArrayList(write);
      while (!batches.isEmpty()
          && batches.getLast().stream()
              .anyMatch(other -> other.file().modifiedMillis() > write.file().modifiedMillis())) {
        batch.addAll(0, batches.removeLast());
      }
      batches.addLast(batch);
    }
    return List.copyOf(batches);
  }

  private boolean holds(int step, String time) {
    return timeline.isCompleted(time) && stepOf.getOrDefault(time, step) <= step;
  }

  private List<HudiInstant> held(int step) {
    return timeline.writes().values().stream().filter(write -> holds(step, write.time())).toList();
  }

  private Collection<HudiInstant> unseenCleans() {
    return timeline.cleans().tailMap(cursor == null ? "" : cursor.cleanedThrough(), false).values();
  }

  /** Outside a writer we go by what a writer told us, or else by which line made the table. */
  private boolean isOldLine() {
    String host = table.writer().get(HudiTables.HOST_VERSION);
    if (table.config().version() >= 8 || !host.isEmpty()) {
      return table.config().version() < 8 && host.equals("0");
    }
    return cursor != null
        ? cursor.oldLine()
        : table.config().get("hoodie.table.initial.version").isEmpty();
  }
}
