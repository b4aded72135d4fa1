package io.lockstep.delta;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockstep.core.Json;
import io.lockstep.core.parquet.Row;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.view.ViewContext;
import io.lockstep.delta.LogFolder.Segment;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Replays a log: the parts of a checkpoint that matter, then the commits since. */
record LogReader(ViewContext context, DeltaHead head) {
  /** A larger file is streamed each time, in place of being kept in memory. */
  static final long KEPT_BYTES = 16L << 20;

  /** The complete checkpoint that a replay up to a version starts from. */
  Optional<Checkpoint> base(long version) {
    return head.log.newestCheckpoint(head.origin(), version, head.log::isComplete);
  }

  /**
   * The actions after {@code base}, up to a version. Segments too large to keep come from {@code
   * large}.
   */
  void replay(
      Optional<Checkpoint> base,
      long version,
      Tasks.Work<Segment, InputStream> large,
      Consumer<Action> actions)
      throws IOException {
    replay(
        base.map(checkpoint -> checkpoint.version() + 1).orElse(head.origin()),
        version,
        large,
        actions);
  }

  void replay(long first, long last, Consumer<Action> actions) throws IOException {
    replay(first, last, this::open, actions);
  }

  private void replay(
      long first, long last, Tasks.Work<Segment, InputStream> large, Consumer<Action> actions)
      throws IOException {
    List<Segment> segments = head.log.cover(first, last);
    context
        .tasks()
        .forEach(
            toKeep(segments),
            segment -> {
              List<Action> all = new ArrayList<>();
              stream(open(segment), all::add);
              head.segments.put(segment, all);
            });
    for (Segment segment : segments) {
      List<Action> kept = head.segments.get(segment);
      if (kept == null) {
        stream(large.apply(segment), actions);
      } else {
        kept.forEach(actions);
      }
    }
  }

  /** The segments that are not in memory, as far as they fit there. */
  private List<Segment> toKeep(List<Segment> segments) {
    List<Segment> fitting = new ArrayList<>();
    long room = head.roomForSegments();
    for (Segment segment : segments) {
      long bytes = head.log.sizeOf(segment);
      if (!head.segments.containsKey(segment) && bytes <= Math.min(room, KEPT_BYTES)) {
        fitting.add(segment);
        room -= bytes;
      }
    }
    return fitting;
  }

  /** The live files of some groups, without their statistics. */
  Collection<Action> files(Set<String> keys) throws IOException {
    return state(
            checkpoint -> keys.stream().map(checkpoint::partOf).distinct().toList(), keys::contains)
        .stream()
        .filter(Action::isAdd)
        .toList();
  }

  /** Every live file without its statistics, and the newest protocol and metadata. */
  Collection<Action> everything() throws IOException {
    return state(
        checkpoint -> IntStream.range(0, checkpoint.parts()).boxed().toList(), key -> true);
  }

  void readPart(Checkpoint checkpoint, int part, Columns columns, Consumer<Row> rows)
      throws IOException {
    String name = checkpoint.partName(part);
    CheckpointRows.read(
        context,
        head.log.pathOf(name),
        requireNonNull(head.log.file(checkpoint.version(), name)).sizeBytes(),
        columns,
        rows);
  }

  InputStream open(Segment segment) throws IOException {
    return context.storage().open(head.log.pathOf(segment.name()));
  }

  private Collection<Action> state(
      Function<Checkpoint, List<Integer>> parts, Predicate<String> wanted) throws IOException {
    long version = head.log.newestVersion();
    Optional<Checkpoint> base = base(version);
    Map<String, Action> state = new ConcurrentHashMap<>();
    if (base.isPresent()) {
      Consumer<Row> keep =
          row -> {
            String key = CheckpointRows.key(row);
            if (key == null || wanted.test(key)) {
              CheckpointRows.toAction(row, CheckpointRows.WITHOUT_STATS)
                  .filter(action -> !action.type().equals(Action.REMOVE))
                  .ifPresent(action -> state.put(action.identity(), action));
            }
          };
      context
          .tasks()
          .forEach(
              parts.apply(base.get()),
              part -> readPart(base.get(), part, CheckpointRows.WITHOUT_STATS, keep));
    }
    replay(
        base,
        version,
        this::open,
        action -> {
          if (!action.isFile()) {
            state.put(action.identity(), action);
          } else if (wanted.test(action.key())) {
            Action light =
                new Action(
                    action.type(),
                    Json.object().<ObjectNode>setAll(action.body()).without("stats"));
            state.compute(action.identity(), (identity, old) -> action.isAdd() ? light : null);
          }
        });
    return state.values();
  }

  private void stream(InputStream in, Consumer<Action> actions) throws IOException {
    try (in;
        MappingIterator<JsonNode> lines = Json.MAPPER.readerFor(JsonNode.class).readValues(in)) {
      while (lines.hasNextValue()) {
        Action action = Action.of(lines.nextValue());
        context.tasks().noteProgress();
        if (!action.type().equals("commitInfo")) {
          actions.accept(action);
        }
      }
    }
  }
}
