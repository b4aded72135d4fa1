package io.lockstep.core.sync;

import static java.util.Objects.requireNonNull;

import io.lockstep.core.LockstepException;
import io.lockstep.core.catalog.CatalogFollower;
import io.lockstep.core.catalog.ViewHead;
import io.lockstep.core.config.Setting;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.source.SourceTable;
import io.lockstep.core.view.Attempt;
import io.lockstep.core.view.History;
import io.lockstep.core.view.Retired;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** What follows a commit: catalogs, then the deletion of what no version needs any more. */
record Upkeep(Table table, SourceTable source) {
  /** Bounds the list of attempts that each version stores. */
  private static final int VERSIONS_BETWEEN_SWEEPS = 100;

  /** A sweep lists the files of all retained versions, so a long history is swept less often. */
  private static final int SWEEPS_PER_HISTORY = 20;

  private static final String LEFT_BEHIND =
      "This sync has no settings for it, so its entry stays behind. Sync again with the writer's settings, or set %s=none if it is no longer used."
          .formatted(Setting.CATALOGS.key());

  /**
   * Whether the stored state still asks for upkeep. A process that lives for one commit does its
   * upkeep after its only chance to store that, so the next process confirms it first.
   */
  static boolean isOverdue(OpenView open) {
    ViewState state = open.view().state();
    return state != null
        && open.view().isCold()
        && (state.history().collected() < state.history().collectible()
            || isSweepDue(open, state.history()));
  }

  void catchUp(OpenView open) throws IOException {
    if (!open.hasMoved()) {
      tidy(open, false);
    }
  }

  /** Expires history when there is no commit to publish. */
  void amend(OpenView open, String cursor, Expiry expiry) throws IOException {
    History history = expiry.advance(open);
    open.view()
        .amend(requireNonNull(open.view().state()).with(cursor, history), source.savepoints());
  }

  void finish(OpenView open) throws IOException {
    if (open.view().state() != null) {
      open.view().maintain(source);
      // A crash or a failure may have left files behind, and either leaves the next sync cold.
      tidy(open, open.view().isCold() && open.outcome().hasPublished());
      open.view().keepWarm();
    }
  }

  private void tidy(OpenView open, boolean sweep) throws IOException {
    ViewState state = requireNonNull(open.view().state());
    History history = state.history();
    if (catalogsFollow(open)) {
      collect(open, history);
      history = history.allCollected();
    }
    if (sweep || isSweepDue(open, history)) {
      history = sweep(open, history);
    }
    open.view().note(state.with(state.cursor(), history));
  }

  private static boolean isSweepDue(OpenView open, History history) {
    long retained = open.view().nextVersion() - history.floor();
    return history.attempts().size()
        >= Math.max(VERSIONS_BETWEEN_SWEEPS, retained / SWEEPS_PER_HISTORY);
  }

  /** While a catalog lags, the files of the version that it points at must stay. */
  private boolean catalogsFollow(OpenView open) {
    List<CatalogFollower> catalogs = table.catalogsOf(open.outcome().target);
    if (catalogs.isEmpty()) {
      // A view keeps its catalogs' names, but not how to reach them, which may be secret.
      List<String> unreachable = open.settings().get(Setting.CATALOGS);
      if (open.outcome().hasPublished()) {
        unreachable.forEach(
            name -> open.outcome().failCatalog(name, new LockstepException(LEFT_BEHIND)));
      }
      return unreachable.isEmpty();
    }
    ViewHead head = open.view().head(source);
    if (head != null) {
      Tasks tasks = open.context().tasks();
      Map<CatalogFollower, Future<?>> running = new LinkedHashMap<>();
      catalogs.forEach(catalog -> running.put(catalog, tasks.start(head, catalog::follow)));
      running.forEach(
          (catalog, future) -> open.outcome().attemptCatalog(catalog, () -> tasks.await(future)));
    }
    return open.outcome().catalogFailures.isEmpty();
  }

  private static void collect(OpenView open, History history) throws IOException {
    Tasks tasks = open.context().tasks();
    List<Long> versions =
        LongStream.rangeClosed(history.collected() + 1, history.collectible()).boxed().toList();
    List<Retired> retired = tasks.map(versions, open.view()::retired);
    Tasks.Action<List<Retired>> delete =
        some ->
            tasks.forEach(
                some.stream().flatMap(one -> one.ownFiles().stream()).toList(),
                open.context().storage()::delete);
    // Only the last of these versions outlives the discard, to name its files again after a crash.
    int last = Math.max(0, retired.size() - 1);
    delete.accept(retired.subList(0, last));
    Future<?> rest = tasks.start(retired.subList(last, retired.size()), delete);
    open.view().discardBefore(history.collectible());
    tasks.await(rest);
  }

  /**
   * An attempt at a version that exists has either won it, or can never win. Old files of later
   * versions are from a view that was deleted and begun again.
   */
  private static History sweep(OpenView open, History history) throws IOException {
    long newest = open.view().nextVersion() - 1;
    long longAgo = System.currentTimeMillis() - TimeUnit.DAYS.toMillis(1);
    Set<Long> winners = Set.copyOf(history.attempts());
    List<Attempt.File> lost =
        open.view().attemptFiles().stream()
            .filter(
                file ->
                    file.version() > history.sweptThrough() && !winners.contains(file.attemptId()))
            .filter(
                file ->
                    file.version() <= newest
                        || (file.version() > newest + 1 && file.modifiedMillis() < longAgo))
            .toList();
    open.context().tasks().forEach(lost, file -> open.context().storage().delete(file.path()));
    return history.swept(newest);
  }
}
