package io.lockstep.core.sync;

import com.google.common.collect.Lists;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.run.Workers;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.Backlog;
import io.lockstep.core.source.SourceChange;
import io.lockstep.core.source.SourceGroup;
import io.lockstep.core.source.SourceTable;
import io.lockstep.core.view.ViewState;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;

/** Publishes one version in each view of a lane. */
final class Publisher implements Closeable {
  /** Bounds the descriptions held in memory, however large a commit is. */
  static final int GROUPS_PER_BATCH = 5_000;

  private final SourceTable source;
  private final Workers workers;
  private final SyncRequest request;
  private final List<OpenView> views;
  private final TableModel before;
  private final Tasks tasks;
  private final PendingVersions pending;

  Publisher(
      SourceTable source,
      Workers workers,
      SyncRequest request,
      List<OpenView> views,
      TableModel before) {
    this.source = source;
    this.workers = workers;
    this.request = request;
    this.views = views.stream().filter(OpenView::isSound).toList();
    this.before = before;
    this.tasks = workers.environment().tasks();
    this.pending = new PendingVersions(tasks);
  }

  /** Returns the model as it was stored. */
  TableModel publish(Backlog backlog, int first, int last, TableModel evolved) throws IOException {
    boolean isLast = last == backlog.steps().size() - 1;
    Future<Set<String>> cleaning = tasks.start(() -> isLast ? backlog.cleaned() : Set.of());
    boolean full = request.full() && isLast;
    boolean whole =
        full
            || views.stream()
                .anyMatch(
                    open ->
                        open.wantsOtherFiles()
                            || open.mustRebuild(evolved)
                            || isUnsettled(open, evolved));
    SourceChange change = backlog.change(first, last, whole);
    for (OpenView open : views) {
      boolean revisit =
          isUnsettled(open, evolved) || ((full || open.wantsOtherFiles()) && isOverBudget(open));
      open.outcome()
          .attempt(() -> pending.add(new PendingVersion(open, source, evolved, change, revisit)));
    }
    pending.each(version -> version.removeGroups(change));
    TableModel model = evolved;
    long done = 0;
    for (List<SourceGroup> groups : Lists.partition(change.groups(), GROUPS_PER_BATCH)) {
      if (pending.sound().isEmpty()) {
        break;
      }
      model = new Batch(workers, pending, List.copyOf(groups), change.whole(), model).apply();
      done += groups.size();
      request.progress().update(done, change.groups().size());
    }
    Expiry expiry = new Expiry(tasks.await(cleaning), backlog.breaksHistory());
    TableModel stored = model;
    String cursor = backlog.cursorAfter(last);
    pending.each(
        version ->
            version.commit(backlog.steps().get(last), cursor, stored, expiry, source.savepoints()));
    return stored;
  }

  @Override
  public void close() {
    pending.close();
  }

  /** Whether the columns changed in a way that the published files may not survive. */
  private boolean isUnsettled(OpenView open, TableModel evolved) {
    ViewState state = open.view().state();
    return state == null
        || before.columns().era() != evolved.columns().era()
        || !state.model().columns().equals(before.columns());
  }

  private static boolean isOverBudget(OpenView open) {
    ViewState state = open.view().state();
    return state != null && !state.standIns().overBudget().isEmpty();
  }
}
