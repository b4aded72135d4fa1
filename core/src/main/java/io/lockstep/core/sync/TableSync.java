package io.lockstep.core.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lockstep.core.LockstepException;
import io.lockstep.core.catalog.CatalogFollower;
import io.lockstep.core.catalog.ViewHead;
import io.lockstep.core.run.Environment;
import io.lockstep.core.run.WatchedStorage;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.view.ConflictException;
import io.lockstep.core.view.Target;
import io.lockstep.core.view.View;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operations on one table. Any number may run at once, in any number of processes. */
public final class TableSync {
  private static final Logger LOG = LoggerFactory.getLogger(TableSync.class);
  private static final int TRIES_AFTER_ERRORS = 3;
  private static final int TRIES_AFTER_CONFLICTS = 100;

  private final Table table;

  public TableSync(Table table) {
    this.table = table;
  }

  public Table table() {
    return table;
  }

  public SyncReport sync() {
    return sync(SyncRequest.INCREMENTAL);
  }

  /** Brings every view and catalog up to date. What fails is reported, not thrown. */
  public SyncReport sync(SyncRequest request) {
    long start = System.nanoTime();
    Environment environment = table.newEnvironment();
    List<Outcome> outcomes = table.targets().stream().map(Outcome::new).toList();
    Round round = new Round(table, environment, request);
    List<Failure> failures = new ArrayList<>();
    try {
      runRounds(round, outcomes);
      outcomes.forEach(outcome -> failures.addAll(outcome.failures()));
    } catch (IOException | RuntimeException | LinkageError e) {
      failures.add(new Failure("table", e));
    }
    if (round.foundTable()) {
      leaveWord(environment, failures, round.wasCold());
    }
    SyncReport report =
        new SyncReport(
            table.source().basePath(),
            TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start),
            ((WatchedStorage) environment.storage()).requests(),
            outcomes.stream().map(Outcome::report).toList(),
            failures);
    if (LOG.isInfoEnabled()) {
      LOG.info("Synced {}", report.summary());
    }
    return report;
  }

  public TableStatus status() throws IOException {
    Environment environment = table.newEnvironment();
    return environment.tasks().call(() -> new StatusReader(table, environment).read());
  }

  /** The columns of the first view that has any. */
  public Optional<Columns> columns() {
    List<Outcome> outcomes = table.targets().stream().map(Outcome::new).toList();
    return OpenView.columnsOf(OpenView.openAll(table, outcomes, table.newEnvironment()));
  }

  /** Throws a {@link ReleasedException} if the table was handed over to another format. */
  public void refuseIfReleased() {
    Environment environment = table.newEnvironment();
    try {
      environment.tasks().run(new Markers(table, environment.storage()), Markers::refuseIfReleased);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Hands one view over as an ordinary table. The caller has synced it and has seen that the source
   * has no work pending. The marker goes first, so that writers stop even if the rest fails.
   */
  public void release(Target target) throws IOException {
    Environment environment = table.newEnvironment();
    Markers markers = new Markers(table, environment.storage());
    if (!markers.released().orElse(target.format()).equals(target.format())) {
      markers.refuseIfReleased();
    }
    View view = target.open(table.context(target, environment));
    if (view.state() == null) {
      throw new LockstepException(
          "There is no %s view to release. Sync the table first.".formatted(target.format()));
    }
    markers.recordRelease(target.format());
    view.release();
    ViewHead head = view.head(table.source().open(environment));
    Outcome outcome = new Outcome(target);
    for (CatalogFollower catalog : table.catalogsOf(target)) {
      outcome.attemptCatalog(catalog, () -> catalog.follow(requireNonNull(head)));
    }
    if (head != null && !outcome.failures().isEmpty()) {
      // Running this again could undo what an engine has written through the other catalogs since.
      throw new LockstepException(
          "The table is released, but a catalog still has its read-only version. Register %s there before any engine writes. %s"
              .formatted(
                  requireNonNullElse(head.metadataLocation(), head.location()),
                  Failure.describeAll(outcome.failures())));
    }
  }

  /**
   * Each round starts again from storage, which also settles any commit whose outcome is unknown.
   */
  private static void runRounds(Round round, List<Outcome> outcomes) throws IOException {
    List<Outcome> open = outcomes;
    int errors = 0;
    for (int tries = 1; ; tries++) {
      open.forEach(outcome -> outcome.failure = null);
      try {
        round.run(open);
        open =
            open.stream()
                .filter(outcome -> isWorthRetrying(outcome.failure) || outcome.tryJoining())
                .toList();
        boolean conflicts =
            open.stream().allMatch(outcome -> outcome.failure instanceof ConflictException);
        if (open.isEmpty()
            || tries == TRIES_AFTER_CONFLICTS
            || (!conflicts && ++errors == TRIES_AFTER_ERRORS)) {
          return;
        }
      } catch (IOException | RuntimeException e) {
        if (!isWorthRetrying(e) || ++errors == TRIES_AFTER_ERRORS) {
          throw e;
        }
      }
      long pauseMillis = ThreadLocalRandom.current().nextLong(5, 25L << (2 * errors));
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(pauseMillis));
    }
  }

  private static boolean isWorthRetrying(@Nullable Throwable failure) {
    return failure != null
        && !(failure instanceof LockstepException)
        && Throwables.getCausalChain(failure).stream().anyMatch(IOException.class::isInstance);
  }

  private void leaveWord(Environment environment, List<Failure> failures, boolean cold) {
    Markers markers = new Markers(table, environment.storage());
    try {
      String message = Failure.describeAll(failures);
      environment
          .tasks()
          .run(
              markers,
              failures.isEmpty() ? own -> own.clearError(cold) : own -> own.recordError(message));
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot update the last error of {}: {}", table.source().basePath(), e.toString());
    }
  }
}
