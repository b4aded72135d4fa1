package io.lockstep.core.sync;

import io.lockstep.core.config.Setting;
import io.lockstep.core.run.Environment;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.run.Workers;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.source.SourceTable;
import io.lockstep.core.view.Targets;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Collectors;

/** One try at a sync: opens the source and the views, and sends the views down their lanes. */
final class Round {
  private final Table table;
  private final Environment environment;
  private final SyncRequest request;
  private final Tasks tasks;
  private boolean foundTable;
  private boolean wasCold;

  Round(Table table, Environment environment, SyncRequest request) {
    this.table = table;
    this.environment = environment;
    this.request = request;
    this.tasks = environment.tasks();
  }

  /** Whether the path holds a table that we publish, so that a marker may be left in it. */
  boolean foundTable() {
    return foundTable;
  }

  boolean wasCold() {
    return wasCold;
  }

  /** A view's failure goes into its outcome. The source's is thrown. */
  void run(List<Outcome> outcomes) throws IOException {
    List<OpenView> views = OpenView.openAll(table, outcomes, environment);
    // After the views: a view that is ahead of the source would look like a rollback.
    SourceTable source = tasks.call(() -> table.source().open(environment));
    foundTable = true;
    boolean cold =
        views.size() < outcomes.size() || views.stream().anyMatch(open -> open.view().isCold());
    wasCold |= cold;
    // A release commits to its view, which shows only to a sync that opens that view.
    if (cold || !Targets.areAllInstalledAmong(table.targets())) {
      tasks.run(new Markers(table, environment.storage()), Markers::refuseIfReleased);
    }
    Columns known = OpenView.columnsOf(views).orElse(Columns.NONE);
    Map<List<Object>, List<OpenView>> lanes =
        views.stream()
            .collect(Collectors.groupingBy(Round::laneOf, LinkedHashMap::new, Collectors.toList()));
    Map<List<OpenView>, Future<?>> running = new LinkedHashMap<>();
    Workers workers =
        new Workers(environment, table.executors(), table.settings().get(Setting.EXECUTORS));
    for (List<OpenView> lane : lanes.values()) {
      running.put(
          lane,
          tasks.start(lane, own -> new Lane(table, source, workers, request, own).run(known)));
    }
    running.forEach(this::finish);
  }

  /** Views that stand at the same point share the reading of commits, footers and rows. */
  private static List<Object> laneOf(OpenView open) {
    ViewState state = open.view().state();
    return state == null ? List.of() : List.of(state.cursor(), state.model().partitions());
  }

  private void finish(List<OpenView> lane, Future<?> running) {
    try {
      tasks.await(running);
    } catch (IOException | RuntimeException | LinkageError e) {
      lane.stream().filter(OpenView::isSound).forEach(open -> open.outcome().failure = e);
    }
  }
}
