package io.lockstep.core.sync;

import static java.util.Objects.requireNonNull;

import io.lockstep.core.describe.PartitionMismatch;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.run.Workers;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.schema.SourceSchema;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.Backlog;
import io.lockstep.core.source.SourceTable;
import io.lockstep.core.view.ViewState;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes views that stand at the same cursor through the source's backlog, a commit at a time. */
final class Lane {
  private static final Logger LOG = LoggerFactory.getLogger(Lane.class);

  private final SourceTable source;
  private final Workers workers;
  private final SyncRequest request;
  private final List<OpenView> views;
  private final Tasks tasks;
  private final Upkeep upkeep;
  private final Backlog backlog;

  Lane(Table table, SourceTable source, Workers workers, SyncRequest request, List<OpenView> views)
      throws IOException {
    this.source = source;
    this.workers = workers;
    this.request = request;
    this.views = views;
    this.tasks = workers.environment().tasks();
    this.upkeep = new Upkeep(table, source);
    this.backlog = source.since(views.get(0).cursor());
  }

  /**
   * Publishes the backlog.
   *
   * @param known the columns of any view of the table, so that a new view takes the same field IDs
   */
  void run(Columns known) throws IOException {
    List<Backlog.Step> steps = backlog.steps();
    views.forEach(open -> open.outcome().stands(open.view().state(), steps));
    OpenView.each(tasks, views.stream().filter(Upkeep::isOverdue).toList(), upkeep::catchUp);
    TableModel model = startingModel(known);
    int first = 0;
    boolean joined = views.stream().anyMatch(open -> open.outcome().joinsCommits);
    for (int last = joined ? steps.size() - 1 : 0;
        last < steps.size() && views.stream().anyMatch(OpenView::isSound);
        last++) {
      try {
        model = publish(model, first, last);
        first = last + 1;
      } catch (FileNotFoundException e) {
        if (last == steps.size() - 1) {
          throw e;
        }
        LOG.debug(
            "The files of commit {} are gone, so it joins the next", steps.get(last).commit(), e);
      }
      List<Backlog.Step> waiting = steps.subList(first, steps.size());
      views.stream()
          .filter(OpenView::isSound)
          .forEach(open -> open.outcome().stands(open.view().state(), waiting));
    }
    OpenView.each(tasks, views, upkeep::finish);
  }

  private TableModel startingModel(Columns known) {
    ViewState state = views.get(0).view().state();
    if (state != null) {
      return state.model();
    }
    return TableModel.of(
        views.stream()
            .map(open -> open.view().inherited())
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(known));
  }

  private TableModel publish(TableModel before, int first, int last) throws IOException {
    boolean idle =
        backlog.steps().get(last).commits() == 0
            && !request.full()
            && views.stream().allMatch(open -> isSettled(open, before));
    if (idle) {
      Expiry expiry = new Expiry(backlog.cleaned(), backlog.breaksHistory());
      OpenView.each(tasks, views, open -> upkeep.amend(open, backlog.cursorAfter(last), expiry));
      return before;
    }
    TableModel model = partitioned(before, before.with(evolve(before.columns(), last)));
    if (model.columns().schema().columns().isEmpty()) {
      return before; // A table that has no schema yet has nothing to show.
    }
    while (true) {
      try (Publisher publisher = new Publisher(source, workers, request, views, before)) {
        return publisher.publish(backlog, first, last, model);
      } catch (PartitionMismatch e) {
        LOG.warn(
            "{}, so the views of {} prune that column by statistics in place of partitions",
            e.getMessage(),
            source.name());
        model = model.without(e.partition());
      }
    }
  }

  private static boolean isSettled(OpenView open, TableModel model) {
    ViewState state = open.view().state();
    return state != null && open.settings().shapeLike(state.settings()) && !open.mustRebuild(model);
  }

  private Columns evolve(Columns before, int step) throws IOException {
    SourceSchema schema = backlog.schema(step);
    if (schema == null) {
      return before;
    }
    ViewState state =
        views.stream().filter(OpenView::isSound).findFirst().orElseThrow().view().state();
    boolean idsBegin = state != null && schema.stableIds() && before.sourceIds().isEmpty();
    return (idsBegin
            ? before.linkedTo(backlog.identify(requireNonNull(state).commit(), step))
            : before)
        .evolve(schema);
  }

  /**
   * Partitions are decided once, since not every process that syncs knows the writer's settings.
   */
  private TableModel partitioned(TableModel before, TableModel model) {
    boolean samePartitioning =
        model.partitionedBy().equals(backlog.partitionedBy())
            && model.partitions().stream()
                .allMatch(p -> model.columns().schema().asStruct().field(p.column()) != null)
            && model.partitionsLike(before);
    return samePartitioning
        ? model
        : new TableModel(
            model.columns(), backlog.partitionedBy(), backlog.partitions(model.columns().schema()));
  }
}
