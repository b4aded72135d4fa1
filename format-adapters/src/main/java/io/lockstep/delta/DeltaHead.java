package io.lockstep.delta;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.lockstep.core.Json;
import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.storage.Storage;
import io.lockstep.core.view.Refusals;
import io.lockstep.core.view.Retired;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** What is known of a Delta view's newest version. One sync at a time has it. */
final class DeltaHead {
  private static final int HEAP_SHARES = 6;

  final LogFolder log;

  /**
   * The actions of recent commits and compactions, as far as this process has written or read them.
   */
  final Map<LogFolder.Segment, List<Action>> segments = new ConcurrentHashMap<>();

  final Map<Long, Retired> retired = new ConcurrentHashMap<>();

  /** Of the newest commit; null if there is none, or XTable wrote it. */
  @Nullable Stamp stamp;

  /** The stamp's state, with what has been noted since. */
  @Nullable ViewState state;

  /** The metadata of the XTable table that is to be continued. */
  @Nullable JsonNode inheritedMetadata;

  /** The newest version that {@code _last_checkpoint} was seen to name. */
  long pointer = -1;

  private DeltaHead(LogFolder log) {
    this.log = log;
  }

  /** Reads the newest commit, and refuses one that is neither ours nor XTable's. */
  static DeltaHead load(ViewContext context) throws IOException {
    DeltaHead head = new DeltaHead(LogFolder.list(context));
    long version = head.log.newestVersion();
    if (version < 0) {
      return head;
    }
    Stamp stamp;
    try {
      stamp = Stamp.read(context.storage(), head.commitPath(version));
    } catch (JsonProcessingException e) {
      throw Refusals.damaged(head.log.path(), head.commitPath(version), e);
    }
    if (stamp != null) {
      head.advance(version, stamp);
    } else {
      head.inherit(context, version);
    }
    return head;
  }

  /** Whether the newest commit is still the one that this knows. */
  boolean isCurrent(ViewContext context) throws IOException {
    long version = log.newestVersion();
    Future<Optional<FileInfo>> next =
        context.tasks().start(() -> context.storage().stat(commitPath(version + 1)));
    return requireNonNull(stamp).isIn(context.storage(), commitPath(version))
        && context.tasks().await(next).isEmpty();
  }

  void advance(long version, Stamp newStamp) {
    stamp = newStamp;
    state = newStamp.state();
    retired.put(version, newStamp.retired());
    log.commits().put(version, new View.Version(version, newStamp.state().timeMillis()));
  }

  long origin() {
    return stamp == null ? 0 : stamp.origin();
  }

  /** The newest checkpoint that readers can start from. */
  Optional<Checkpoint> visibleCheckpoint() {
    return log.newestCheckpoint(origin(), Long.MAX_VALUE, log::isVisible);
  }

  /**
   * How many more bytes of segments may be kept. The longer the log, the more are read each time.
   */
  long roomForSegments() {
    return Runtime.getRuntime().maxMemory() / HEAP_SHARES
        - segments.keySet().stream().mapToLong(log::sizeOf).sum();
  }

  void keep(LogFolder.Segment segment, List<Action> actions) {
    if (log.sizeOf(segment) <= roomForSegments()) {
      segments.put(segment, actions);
    }
  }

  String commitPath(long version) {
    return log.pathOf(LogFolder.commitName(version));
  }

  long readPointer(Storage storage) throws IOException {
    Optional<byte[]> json = storage.readIfPresent(log.pathOf(LogFolder.LAST_CHECKPOINT));
    pointer = json.isPresent() ? Json.MAPPER.readTree(json.get()).path("version").asLong(-1) : -1;
    return pointer;
  }

  private void inherit(ViewContext context, long version) throws IOException {
    for (long earlier : log.commits().descendingKeySet().stream().skip(1).limit(1).toList()) {
      if (Stamp.read(context.storage(), commitPath(earlier)) != null) {
        throw Refusals.foreignCommit(log.path(), commitPath(version));
      }
    }
    JsonNode metadata =
        new LogReader(context, this)
            .everything().stream()
                .filter(action -> action.type().equals(Action.METADATA))
                .map(Action::body)
                .findAny()
                .orElse(Json.object());
    if (metadata.path("configuration").has(Identity.MARK)) {
      throw Refusals.foreignCommit(log.path(), commitPath(version));
    } else if (!metadata.path("configuration").has(ViewState.XTABLE_CURSOR)) {
      throw Refusals.foreignTable(log.path(), "a Delta");
    }
    inheritedMetadata = metadata;
  }
}
