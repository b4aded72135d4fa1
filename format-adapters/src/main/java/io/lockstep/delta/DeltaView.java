package io.lockstep.delta;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.io.ByteSource;
import io.lockstep.core.catalog.ViewHead;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.SourceTable;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.Attempt;
import io.lockstep.core.view.ConflictException;
import io.lockstep.core.view.Draft;
import io.lockstep.core.view.Published;
import io.lockstep.core.view.Retired;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewState;
import io.lockstep.core.view.WarmHeads;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** A Delta view during one sync. */
final class DeltaView implements View {
  private static final WarmHeads<DeltaHead> WARM = new WarmHeads<>();

  /** What is left of a sync's 60 requests after those that it makes for any commit. */
  private static final int SPARE_REQUESTS = 44;

  private static final int REQUESTS_PER_ACTION = 2;
  private static final int ACTIONS_PER_DELETE = 5;
  private static final int REQUESTS_PER_CHECKPOINT_PART = 4;

  private final ViewContext context;
  private final DeltaHead head;
  private final boolean cold;
  private final LogReader reader;
  private final FileActions files;

  /** The version that upkeep has been done for, and the file actions committed since. */
  private long maintainedVersion;

  private long actionsSince;

  /** The file actions that this sync has committed. */
  private long actionsCommitted;

  private boolean checkpointed;

  private DeltaView(ViewContext context, DeltaHead head, boolean cold) {
    this.context = context;
    this.head = head;
    this.cold = cold;
    this.reader = new LogReader(context, head);
    this.files = new FileActions(context);
    this.maintainedVersion = head.log.newestVersion();
  }

  static DeltaView open(ViewContext context) throws IOException {
    DeltaHead warm = WARM.take(context);
    return warm != null && warm.isCurrent(context)
        ? new DeltaView(context, warm, false)
        : new DeltaView(context, DeltaHead.load(context), true);
  }

  @Override
  public @Nullable ViewState state() {
    return head.state;
  }

  @Override
  public long nextVersion() {
    return head.log.newestVersion() + 1;
  }

  @Override
  public boolean isCold() {
    return cold;
  }

  @Override
  public Map<String, Published> find(Collection<String> keys) throws IOException {
    Map<String, List<Action>> groups =
        reader.files(Set.copyOf(keys)).stream().collect(Collectors.groupingBy(Action::key));
    return Map.copyOf(Maps.transformValues(groups, files::published));
  }

  @Override
  public Map<String, String> origins() throws IOException {
    return reader.everything().stream()
        .filter(Action::isAdd)
        .collect(Collectors.toMap(Action::key, files::origin, (one, same) -> one));
  }

  @Override
  public Draft draft(Draft.Plan plan) throws IOException {
    return new DeltaDraft(this, context, head, plan);
  }

  @Override
  public void note(ViewState state) {
    head.state = state;
  }

  @Override
  public List<Version> history() {
    return List.copyOf(
        head.log.commits().tailMap(head.state == null ? 0 : head.state.history().floor()).values());
  }

  @Override
  public Retired retired(long version) throws IOException {
    Retired stored = head.retired.get(version);
    if (stored == null) {
      stored = readRetired(version);
      head.retired.put(version, stored);
    }
    return new Retired(
        stored.origins(), Lists.transform(stored.ownFiles(), file -> context.root() + "/" + file));
  }

  /**
   * The log can only be cut at a checkpoint, and a running query may have begun before that was
   * whole.
   */
  @Override
  public void discardBefore(long version) throws IOException {
    head.retired.keySet().removeIf(number -> number <= version);
    Optional<Checkpoint> start =
        head.log.newestCheckpoint(
            head.origin(), version, checkpoint -> head.log.wasVisibleAt(checkpoint, version));
    List<String> names = new ArrayList<>(head.log.forgetAbandoned());
    start.ifPresent(
        checkpoint ->
            names.addAll(head.log.forgetBefore(checkpoint.version(), deletesAllowed(version))));
    if (!names.isEmpty()) {
      new CheckpointWriter(context, head).mendPointer();
      context.tasks().forEach(names, name -> context.storage().delete(head.log.pathOf(name)));
    }
  }

  @Override
  public void maintain(SourceTable source) throws IOException {
    if (maintainedVersion < head.log.newestVersion()) {
      Stamp stamp = requireNonNull(head.stamp);
      CheckpointWriter checkpoints = new CheckpointWriter(context, head);
      boolean sidecars =
          new CheckpointStyle(context, source, stamp.state().rememberedSettings())
              .usesSidecars(stamp.identity());
      checkpointed = checkpoints.advance(maintainedVersion, actionsSince, sidecars);
      checkpoints.mendPointer();
      new LogCompactor(context, head).advance(maintainedVersion);
      maintainedVersion = head.log.newestVersion();
      actionsSince = 0;
    }
  }

  @Override
  public List<Attempt.File> attemptFiles() throws IOException {
    Future<List<Attempt.File>> vectors = context.tasks().start(new VectorFiles(context)::list);
    return Stream.concat(
            Attempt.list(context.storage(), context.ownFolder()).stream(),
            context.tasks().await(vectors).stream())
        .toList();
  }

  @Override
  public ViewHead head(SourceTable source) {
    Stamp stamp = requireNonNull(head.stamp);
    TableModel model = stamp.state().model();
    Schema schema = model.presented(stamp.state().rememberedSettings());
    return new ViewHead(
        DeltaTarget.FORMAT,
        stamp.identity().id(),
        head.log.newestVersion(),
        Storages.published(context.root()),
        null,
        schema,
        model.identityColumns(schema),
        source.database(),
        source.name());
  }

  @Override
  public void release() throws IOException {
    Stamp stamp = requireNonNull(head.stamp);
    long timeMillis = Math.max(System.currentTimeMillis(), stamp.state().timeMillis() + 1);
    List<Action> actions =
        Lists.newArrayList(
            new Action(
                "commitInfo",
                Stamp.commitInfo(UUID.randomUUID().toString(), timeMillis, "DROP FEATURE")));
    actions.addAll(stamp.identity().unguarded().actions(stamp.state()));
    if (!context.storage().createIfAbsent(head.commitPath(nextVersion()), Action.lines(actions))) {
      throw new ConflictException(head.commitPath(nextVersion()));
    }
  }

  @Override
  public void keepWarm() {
    WARM.put(context, head);
  }

  void commit(long version, Stamp stamp, ByteSource content, long fileActions) throws IOException {
    String path = head.commitPath(version);
    if (!context.storage().createIfAbsent(path, content) && !stamp.isIn(context.storage(), path)) {
      throw new ConflictException(path);
    }
    if (head.readPointer(context.storage()) > version) {
      // The log is cut only below that checkpoint, so this name may
      // have been free only because it was old.
      throw new IOException("Other processes overtook the commit of " + path);
    }
    head.log.written(LogFolder.commitName(version), content.size());
    head.advance(version, stamp);
    actionsSince += fileActions;
    actionsCommitted += fileActions;
  }

  /**
   * All the log up to a checkpoint falls due at once, and the more of it the larger the table is.
   * So a process that stays deletes it a little with each commit: as much as a small commit has
   * requests to spare, and on average more than a commit adds.
   */
  private long deletesAllowed(long collectible) {
    if (cold) {
      return Long.MAX_VALUE;
    }
    boolean idle =
        actionsCommitted == 0 && requireNonNull(head.state).history().collected() >= collectible;
    long spare =
        Math.max(
            SPARE_REQUESTS - REQUESTS_PER_ACTION * actionsCommitted,
            actionsCommitted / ACTIONS_PER_DELETE);
    return idle ? 0 : spare - (checkpointed ? REQUESTS_PER_CHECKPOINT_PART : 0);
  }

  private Retired readRetired(long version) throws IOException {
    try {
      Stamp stamp = Stamp.read(context.storage(), head.commitPath(version));
      if (stamp != null) {
        return stamp.retired();
      }
      Set<Long> origins = new HashSet<>();
      reader.replay(
          version,
          version,
          action -> {
            if (action.type().equals(Action.REMOVE)) {
              origins.add(Retired.hash(files.origin(action)));
            }
          });
      return new Retired(origins, List.of());
    } catch (FileNotFoundException e) {
      return Retired.NOTHING;
    }
  }
}
