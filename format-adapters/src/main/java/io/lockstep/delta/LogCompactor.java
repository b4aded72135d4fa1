package io.lockstep.delta;

import com.google.common.io.ByteSource;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes log compaction files over each ten and each hundred commits. A large table's checkpoints
 * are far apart, and with these a reader, or a sync that starts cold, opens few files all the same.
 */
record LogCompactor(ViewContext context, DeltaHead head) {
  private static final List<Integer> SPANS = List.of(10, 100);

  /** Covers the spans that ended after a version. */
  void advance(long sinceVersion) throws IOException {
    long version = head.log.newestVersion();
    long checkpoint = head.visibleCheckpoint().map(Checkpoint::version).orElse(head.origin());
    for (int span : SPANS) {
      for (long last = (Math.max(0, sinceVersion) / span + 1) * span;
          last <= version;
          last += span) {
        if (last - span >= checkpoint) {
          compact(last - span + 1, last);
        }
      }
    }
  }

  private void compact(long first, long last) throws IOException {
    LogReader reader = new LogReader(context, head);
    List<LogFolder.Segment> parts = head.log.cover(first, last);
    if (parts.stream().mapToLong(head.log::sizeOf).sum() > LogReader.KEPT_BYTES) {
      return; // Such commits bring the next checkpoint near.
    }
    Map<String, Action> newest = new LinkedHashMap<>();
    reader.replay(first, last, action -> newest.put(action.identity(), action));
    if (!newest.isEmpty()) {
      LogFolder.Segment compacted =
          new LogFolder.Segment(LogFolder.compactedName(first, last), first, last);
      ByteSource content = Action.lines(newest.values());
      context.storage().createIfAbsent(head.log.pathOf(compacted.name()), content);
      head.log.written(compacted.name(), content.size());
      head.keep(compacted, List.copyOf(newest.values()));
    }
  }
}
