package io.lockstep.core.sync;

import io.lockstep.core.catalog.CatalogFollower;
import io.lockstep.core.catalog.CatalogPosition;
import io.lockstep.core.catalog.ViewHead;
import io.lockstep.core.run.Environment;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.source.SourceTable;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds how a table's views and catalogs stand. It writes nothing. */
record StatusReader(Table table, Environment environment) {
  TableStatus read() throws IOException {
    Markers markers = new Markers(table, environment.storage());
    List<Outcome> outcomes = table.targets().stream().map(Outcome::new).toList();
    List<OpenView> views = OpenView.openAll(table, outcomes, environment);
    SourceTable source = table.source().open(environment);
    markers.refuseIfReleased();
    List<TableStatus.OfView> statuses = new ArrayList<>();
    for (OpenView open : views) {
      open.outcome().attempt(() -> statuses.add(statusOf(open, source)));
    }
    List<Failure> failures =
        outcomes.stream().flatMap(outcome -> outcome.failures().stream()).toList();
    return new TableStatus(table.source().basePath(), statuses, markers.lastError(), failures);
  }

  private TableStatus.OfView statusOf(OpenView open, SourceTable source) throws IOException {
    ViewState state = open.view().state();
    open.outcome().stands(state, source.since(open.hasMoved() ? null : open.cursor()).steps());
    ViewReport report = open.outcome().report();
    Map<String, CatalogPosition> positions = new LinkedHashMap<>();
    ViewHead head = state == null ? null : open.view().head(source);
    if (head != null) {
      for (CatalogFollower catalog : table.catalogsOf(open.outcome().target)) {
        Tasks tasks = environment.tasks();
        open.outcome()
            .attemptCatalog(
                catalog,
                () ->
                    positions.put(
                        catalog.name(), tasks.await(tasks.start(() -> catalog.position(head)))));
      }
    }
    return new TableStatus.OfView(
        open.format(),
        report.commit(),
        report.lagCommits(),
        report.lagMillis(),
        open.view().history(),
        state == null ? ViewState.StandIns.NONE : state.standIns(),
        positions);
  }
}
