package io.lockstep.delta;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.ByteSource;
import com.google.common.io.CountingOutputStream;
import com.google.common.io.FileBackedOutputStream;
import io.lockstep.core.Json;
import io.lockstep.core.config.Setting;
import io.lockstep.core.view.Draft;
import io.lockstep.core.view.Publication;
import io.lockstep.core.view.Published;
import io.lockstep.core.view.Replacement;
import io.lockstep.core.view.Retired;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewFile;
import io.lockstep.core.view.ViewState;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The next commit. Its actions go to local disk once they are too many for memory. */
final class DeltaDraft implements Draft {
  private static final Logger LOG = LoggerFactory.getLogger(DeltaDraft.class);

  private final DeltaView view;
  private final ViewContext context;
  private final DeltaHead head;
  private final Plan plan;
  private final FileActions files;
  private final FileStats stats;
  private final FileBackedOutputStream spool =
      new FileBackedOutputStream((int) LogReader.KEPT_BYTES);
  private final CountingOutputStream out =
      new CountingOutputStream(new BufferedOutputStream(spool, 1 << 16));
  private final List<Action> kept = new ArrayList<>();
  private final Set<String> retiredFiles = new HashSet<>();
  private final Set<String> features = new HashSet<>();

  /** In a rebuild, the live files that have not been added again, by identity. */
  private final Map<String, Action> left = new HashMap<>();

  private final AtomicBoolean spoolTaken = new AtomicBoolean();
  private long fileCount;
  private long actionCount;

  DeltaDraft(DeltaView view, ViewContext context, DeltaHead head, Plan plan) throws IOException {
    this.view = view;
    this.context = context;
    this.head = head;
    this.plan = plan;
    this.files = new FileActions(context);
    this.stats =
        new FileStats(
            plan.model(),
            plan.settings(),
            plan.rebuild() ? null : requireNonNull(head.stamp).skippingColumnsOf(plan.model()));
    if (plan.rebuild()) {
      new LogReader(context, head)
          .everything().stream()
              .filter(Action::isAdd)
              .forEach(add -> left.put(add.identity(), add));
    } else {
      fileCount = requireNonNull(head.stamp).files();
    }
  }

  @Override
  public void apply(List<Replacement> batch) throws IOException {
    boolean writes = batch.stream().anyMatch(replacement -> !replacement.deletedRows().isEmpty());
    for (List<Action> actions : context.tasks().map(batch, writes ? 16 : 1, this::actions)) {
      for (Action action : actions) {
        // A file that a rebuild adds again brings no new rows.
        if (left.remove(action.identity()) != null) {
          action.body().put("dataChange", false);
        }
        fileCount += action.isAdd() ? 1 : -1;
        write(action);
      }
    }
  }

  @Override
  public void commit(Publication publication) throws IOException {
    // A commit that was given up on may still be reading the spool, so whoever comes first owns it.
    if (spoolTaken.getAndSet(true)) {
      throw new InterruptedIOException("The draft was closed");
    }
    try {
      commitSpool(publication);
    } finally {
      spool.reset();
    }
  }

  @Override
  public void close() throws IOException {
    if (!spoolTaken.getAndSet(true)) {
      spool.reset();
    }
  }

  private void commitSpool(Publication publication) throws IOException {
    for (Action add : left.values()) {
      write(FileActions.removal(add.body(), true));
    }
    out.close();
    long version = plan.attempt().version();
    ViewState state = publication.state();
    Stamp old = head.stamp;
    Stamp stamp =
        new Stamp(
            plan.attempt().id(),
            state,
            identity(state),
            plan.rebuild() ? version : head.origin(),
            fileCount,
            new Retired(publication.retiredOrigins(), List.copyOf(retiredFiles)));
    List<Action> table =
        old == null || plan.rebuild() || looksDifferent(old, stamp)
            ? stamp.tableActions()
            : List.of();
    ByteSource info =
        Action.lines(List.of(new Action("commitInfo", stamp.commitInfo(publication.operation()))));
    view.commit(
        version,
        stamp,
        ByteSource.concat(info, Action.lines(table), spool.asByteSource()),
        actionCount);
    if (out.getCount() <= LogReader.KEPT_BYTES) {
      kept.addAll(0, table);
      head.keep(new LogFolder.Segment(LogFolder.commitName(version), version, version), kept);
    }
  }

  private List<Action> actions(Replacement replacement) throws IOException {
    List<Action> actions = new ArrayList<>();
    Set<String> untouched = new HashSet<>();
    Published before = replacement.before();
    Published after = replacement.after();
    boolean deletes = !replacement.deletedRows().isEmpty();
    for (ViewFile file : before == null ? List.<ViewFile>of() : before.files()) {
      ObjectNode add =
          file.note() != null
              ? Json.read(file.note(), ObjectNode.class)
              : files.describe(
                  replacement.key(), requireNonNull(before), file, plan.model(), false);
      if (after != null && after.holds(file) && !deletes && !add.has("deletionVector")) {
        untouched.add(file.path());
      } else {
        actions.add(FileActions.removal(add, !plan.keepsRows()));
      }
    }
    for (ViewFile file : after == null ? List.<ViewFile>of() : after.files()) {
      if (!untouched.contains(file.path())) {
        boolean hasDeletes = deletes && file.role() != ViewFile.Role.AMENDED;
        ObjectNode add =
            files.describe(
                replacement.key(), requireNonNull(after), file, plan.model(), hasDeletes);
        add.put("modificationTime", System.currentTimeMillis())
            .put("dataChange", !plan.keepsRows())
            .put("stats", stats.toJson(file, hasDeletes));
        if (hasDeletes) {
          add.set(
              "deletionVector",
              new VectorFiles(context).write(replacement.deletedRows(), plan.attempt()));
        }
        actions.add(new Action(Action.ADD, add));
      }
    }
    return actions;
  }

  private void write(Action action) throws IOException {
    action.writeTo(out);
    actionCount++;
    if (out.getCount() <= LogReader.KEPT_BYTES) {
      kept.add(action);
    } else {
      kept.clear();
    }
    if (action.isAdd()) {
      // A stand-in that was removed only to get other deleted rows stays.
      FileActions.ownFiles(action).forEach(retiredFiles::remove);
      if (action.body().has("deletionVector")) {
        features.add(Identity.DELETION_VECTORS);
      }
    } else {
      FileActions.ownFiles(action).forEach(retiredFiles::add);
    }
  }

  private Identity identity(ViewState state) {
    Identity identity;
    if (head.stamp != null) {
      identity = head.stamp.identity();
    } else if (head.inheritedMetadata != null) {
      identity =
          Identity.inherit(
              head.inheritedMetadata,
              plan.source().name(),
              plan.attempt().version(),
              state.timeMillis());
    } else {
      identity = Identity.create(plan.source().name(), state.timeMillis());
    }
    CheckpointStyle style = new CheckpointStyle(context, plan.source(), plan.settings());
    if (style.needsFeature(identity, head.log)) {
      features.add(Identity.V2_CHECKPOINT);
    } else if (head.stamp == null && style.usesSidecars(identity)) {
      LOG.warn(
          "The Delta view of {} will need readers that know V2 checkpoints once its log must be trimmed, because classic ones break Hudi 0.14 and 0.15. To avoid that, upgrade the table, or see {} in the manual.",
          context.sourcePath(),
          Setting.DELTA_CHECKPOINTS.key());
    }
    return identity.supporting(state, features, stats.listed());
  }

  private static boolean looksDifferent(Stamp old, Stamp next) {
    boolean sameInputs =
        old.state().model().equals(next.state().model())
            && old.state().settings().equals(next.state().settings());
    return !old.identity().equals(next.identity())
        || (!sameInputs && !old.tableActions().equals(next.tableActions()));
  }
}
