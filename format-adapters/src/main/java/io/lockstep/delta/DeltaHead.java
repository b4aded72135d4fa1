package io.lockstep.delta;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockstep.core.Json;
import io.lockstep.core.LockstepException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.storage.Storage;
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
    Stamp stamp = version < 0 ? null : Stamp.read(context.storage(), head.commitPath(version));
    if (stamp != null) {
      head.advance(version, stamp);
    } else if (version >= 0) {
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
        throw foreignCommit(version);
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
      throw foreignCommit(version);
    } else if (!metadata.path("configuration").has("XTABLE_METADATA")) {
      throw new LockstepException(
          "%s holds a Delta table that is not Lockstep's or XTable's. Move it away, or put the views elsewhere with %s."
              .formatted(log.path(), Setting.VIEWS_PATH.key()));
    }
    inheritedMetadata = metadata;
  }

  private LockstepException foreignCommit(long version) {
    return new LockstepException(
        "Another program committed %s, and the view may no longer match Hudi. Stop that program, delete %s and sync again."
            .formatted(commitPath(version), log.path()));
  }
}
