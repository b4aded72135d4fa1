package io.lockstep.cli;

import io.lockstep.cli.config.Dataset;
import io.lockstep.cli.config.TableOptions;
import io.lockstep.core.LockstepException;
import io.lockstep.core.sync.Failure;
import io.lockstep.core.sync.SyncReport;
import io.lockstep.core.sync.SyncRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Syncs tables round after round. A table that is still at work sits a round out. */
final class Watcher {
  private final Console console;
  private final TableOptions tables;
  private final Metrics metrics;
  private final boolean full;
  private final Map<String, CompletableFuture<Answer>> latest = new HashMap<>();

  /** What was last said of each table's failures, so that a lasting one is printed once. */
  private final Map<String, String> troubles = new ConcurrentHashMap<>();

  private String settingsTrouble = "";

  /** With {@code full}, each table's first sync compares every file. */
  Watcher(Console console, TableOptions tables, Metrics metrics, boolean full) {
    this.console = console;
    this.tables = tables;
    this.metrics = metrics;
    this.full = full;
  }

  /** Ends only with the process, which is safe at any moment. */
  void run(Duration interval) throws InterruptedException {
    List<Dataset> datasets = tables.datasets();
    try (Crew crew = new Crew(console, tables.parallelism())) {
      while (true) {
        metrics.keepOnly(datasets.stream().map(Dataset::path).collect(Collectors.toSet()));
        for (Dataset dataset : datasets) {
          CompletableFuture<Answer> before = latest.get(dataset.path());
          if (before == null || before.isDone()) {
            boolean whole = full && before == null;
            latest.put(
                dataset.path(),
                crew.start(
                    dataset,
                    (own, progress) -> sync(own, new SyncRequest(whole, progress)),
                    this::note));
          }
        }
        Thread.sleep(interval.toMillis());
        datasets = reload(datasets);
      }
    }
  }

  private Answer sync(Dataset dataset, SyncRequest request) throws IOException {
    SyncReport report = SyncCommand.sync(dataset, request);
    metrics.record(report);
    if (report.views().stream().anyMatch(view -> view.commitsPublished() > 0)) {
      troubles.remove(dataset.path());
    }
    return SyncCommand.answer(report);
  }

  private void note(Answer answer) {
    metrics.recordOutcome(answer.table(), answer.exitCode() == Answer.FINE);
    String trouble = Failure.describeAll(answer.failures());
    if (!trouble.equals(troubles.put(answer.table(), trouble))) {
      console.print(answer);
    }
  }

  private List<Dataset> reload(List<Dataset> before) {
    try {
      List<Dataset> datasets = tables.datasets();
      settingsTrouble = "";
      return datasets;
    } catch (LockstepException e) {
      String trouble = e.getMessage() + " The earlier settings stay in force.";
      if (!trouble.equals(settingsTrouble)) {
        console.note("error: " + trouble);
      }
      settingsTrouble = trouble;
      return before;
    }
  }
}
