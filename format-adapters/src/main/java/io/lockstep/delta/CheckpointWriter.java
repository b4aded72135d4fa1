package io.lockstep.delta;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.io.ByteSource;
import io.lockstep.core.Json;
import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.RowWriter;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.view.ConflictException;
import io.lockstep.core.view.ViewContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * Writes checkpoints a part at a time, spread over commits, so that no commit stalls for one
 * however large the table is. Readers pass over a checkpoint until its last part is there.
 */
record CheckpointWriter(ViewContext context, DeltaHead head) {
  private static final int VERSIONS_BETWEEN = 10;
  private static final int FILES_PER_PART = 2048;

  /** With the size of a part, this sets what checkpoints add to the mean commit. */
  private static final int VERSIONS_PER_PART = 4;

  /** A commit pays for this many rows of checkpoint for each of its own actions. */
  private static final int ROWS_PER_ACTION = 4;

  /** Bounds the memory that one pass over the commits takes. */
  private static final int PARTS_PER_PASS = 8;

  /**
   * Does the work that is due for the commits after a version, which had so many actions. Returns
   * whether any was.
   */
  boolean advance(long sinceVersion, long actions, boolean sidecars) throws IOException {
    long version = head.log.newestVersion();
    Optional<Checkpoint> base = reader().base(version);
    long baseVersion = base.map(Checkpoint::version).orElse(head.origin());
    long earned = partsEarned(Math.max(0, sinceVersion), version, actions);
    Checkpoint next =
        head.log
            .newestCheckpoint(
                base.isPresent() ? baseVersion + 1 : baseVersion, version, any -> true)
            .orElse(null);
    if (next == null
        && (version - baseVersion >= VERSIONS_BETWEEN || actions >= FILES_PER_PART / 2)) {
      long files = requireNonNull(head.stamp).files();
      next =
          new Checkpoint(
              version,
              files <= FILES_PER_PART
                  ? 1
                  : 2 * Integer.highestOneBit((int) ((files - 1) / FILES_PER_PART)),
              sidecars);
      earned = Math.max(1, earned);
    }
    if (next != null && earned > 0) {
      List<Integer> due = head.log.missingParts(next).stream().limit(earned).toList();
      writeParts(next, due, base);
      if (head.log.isComplete(next)) {
        complete(next, base);
      }
      return true;
    }
    return false;
  }

  /** Points readers at the newest checkpoint, unless the pointer is known to be there already. */
  void mendPointer() throws IOException {
    Checkpoint newest = head.visibleCheckpoint().orElse(null);
    if (newest == null
        || head.pointer >= newest.version()
        || head.readPointer(context.storage()) >= newest.version()) {
      return;
    }
    ObjectNode pointer =
        Json.object()
            .put("version", newest.version())
            .put("size", stampAt(newest.version()).files() + 2);
    if (newest.sidecars()) {
      pointer.set("v2Checkpoint", describe(newest, newest.manifestName()));
    } else if (newest.parts() > 1) {
      pointer.put("parts", newest.parts());
    }
    context
        .storage()
        .overwrite(
            head.log.pathOf(LogFolder.LAST_CHECKPOINT), Json.MAPPER.writeValueAsBytes(pointer));
    head.pointer = newest.version();
  }

  /** A rate below one is kept up over the versions, so that no remainder need be stored. */
  private static long partsEarned(long sinceVersion, long version, long actions) {
    double byActions =
        (double) ROWS_PER_ACTION * actions / FILES_PER_PART / Math.max(1, version - sinceVersion);
    double perVersion = Math.max(1.0 / VERSIONS_PER_PART, byActions);
    return Math.max(
        (long) (version * perVersion) - (long) (sinceVersion * perVersion),
        ROWS_PER_ACTION * actions / FILES_PER_PART);
  }

  private void writeParts(Checkpoint next, List<Integer> due, Optional<Checkpoint> base)
      throws IOException {
    List<List<Integer>> passes = Lists.partition(due, PARTS_PER_PASS);
    ToIntFunction<String> passOf =
        key -> Math.floorDiv(Collections.binarySearch(due, next.partOf(key)), PARTS_PER_PASS);
    try (SplitSegments large = new SplitSegments(reader(), passes.size(), passOf)) {
      for (int i = 0; i < passes.size(); i++) {
        int pass = i;
        writePass(next, passes.get(pass), base, segment -> large.open(segment, pass));
      }
    }
  }

  private void writePass(
      Checkpoint next,
      List<Integer> parts,
      Optional<Checkpoint> base,
      Tasks.Work<LogFolder.Segment, InputStream> large)
      throws IOException {
    Map<Integer, Map<String, Action>> changes = Maps.toMap(parts, part -> new LinkedHashMap<>());
    reader()
        .replay(
            base,
            next.version(),
            large,
            action -> {
              Map<String, Action> ofPart =
                  action.isFile() ? changes.get(next.partOf(action.key())) : null;
              if (ofPart != null) {
                ofPart.put(action.identity(), action);
              }
            });
    List<Long> sizes =
        context
            .tasks()
            .map(parts, part -> writePart(next, part, base, requireNonNull(changes.get(part))));
    for (int i = 0; i < parts.size(); i++) {
      head.log.written(next.partName(parts.get(i)), sizes.get(i));
    }
  }

  private long writePart(
      Checkpoint next, int part, Optional<Checkpoint> base, Map<String, Action> changes)
      throws IOException {
    List<Row> rows = new ArrayList<>();
    if (part == 0 && !next.sidecars()) {
      stampAt(next.version())
          .tableActions()
          .forEach(action -> rows.add(CheckpointRows.toRow(action)));
    }
    for (int old :
        base.map(checkpoint -> checkpoint.partsOverlapping(next, part).toArray())
            .orElse(new int[0])) {
      reader()
          .readPart(
              base.get(),
              old,
              CheckpointRows.WHOLE,
              row -> {
                String key = CheckpointRows.key(row);
                if (key != null
                    && next.partOf(key) == part
                    && !changes.containsKey(CheckpointRows.identity(row))) {
                  rows.add(row);
                }
              });
    }
    changes.values().stream()
        .filter(Action::isAdd)
        .forEach(add -> rows.add(CheckpointRows.toRow(add)));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(rows.size() * 256);
    try (RowWriter writer = RowWriter.plain(bytes, CheckpointRows.WHOLE.schema())) {
      for (Row row : rows) {
        writer.write(row);
      }
    }
    return create(next.partName(part), ByteSource.wrap(bytes.toByteArray()));
  }

  private void complete(Checkpoint next, Optional<Checkpoint> base) throws IOException {
    if (next.sidecars()) {
      Stamp stamp = stampAt(next.version());
      if (stamp.identity().hasV2Checkpoints()) {
        List<Action> actions =
            Lists.newArrayList(
                new Action("checkpointMetadata", Json.object().put("version", next.version())));
        actions.addAll(stamp.tableActions());
        IntStream.range(0, next.parts())
            .forEach(
                part -> actions.add(new Action("sidecar", describe(next, next.partName(part)))));
        head.log.written(next.manifestName(), create(next.manifestName(), Action.lines(actions)));
      }
    }
    head.segments.keySet().removeIf(segment -> segment.first() <= next.version());
    // With the feature, another process may have listed the sidecars for readers, or be about to.
    if (base.isPresent()
        && !head.log.isVisible(base.get())
        && !stampAt(base.get().version()).identity().hasV2Checkpoints()) {
      context
          .tasks()
          .forEach(
              head.log.forget(base.get()), name -> context.storage().delete(head.log.pathOf(name)));
    }
  }

  /** Returns the size of the file, which another process may have written with the same rows. */
  private long create(String name, ByteSource content) throws IOException {
    String path = head.log.pathOf(name);
    return context.storage().createIfAbsent(path, content)
        ? content.size()
        : context.storage().stat(path).orElseThrow(() -> new ConflictException(path)).sizeBytes();
  }

  private ObjectNode describe(Checkpoint checkpoint, String name) {
    FileInfo file = requireNonNull(head.log.file(checkpoint.version(), name));
    return Json.object()
        .put("path", name.substring(name.indexOf('/') + 1))
        .put("sizeInBytes", file.sizeBytes())
        .put("modificationTime", file.modifiedMillis());
  }

  private Stamp stampAt(long version) throws IOException {
    return requireNonNull(
        version == head.log.newestVersion()
            ? head.stamp
            : Stamp.read(context.storage(), head.commitPath(version)));
  }

  private LogReader reader() {
    return new LogReader(context, head);
  }
}
