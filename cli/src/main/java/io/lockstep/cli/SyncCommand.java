package io.lockstep.cli;

import io.lockstep.cli.config.Dataset;
import io.lockstep.cli.config.TableOptions;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.sync.SyncReport;
import io.lockstep.core.sync.SyncRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code lockstep sync}. */
@Command(
    name = "sync",
    sortOptions = false,
    description = "Brings the Iceberg and Delta views of Hudi tables up to date.")
final class SyncCommand implements Callable<Integer> {
  private static final int DEFAULT_INTERVAL_SECONDS = 5;

  @Option(names = "--full", description = "Compare every file, and not only those of new commits.")
  boolean full;

  @Option(names = "--dry-run", description = "Say what would be published, and write nothing.")
  boolean dryRun;

  @Option(
      names = {"--watch", "-m", "--continuousMode"},
      description =
          "Keep following the tables. The files of settings are read again for each round.")
  boolean watch;

  @Option(
      names = {"--interval", "-t", "--continuousModeInterval"},
      paramLabel = "SECONDS",
      description = "The pause between rounds of --watch. Default: 5.")
  int intervalSeconds = DEFAULT_INTERVAL_SECONDS;

  @Option(
      names = "--metrics",
      paramLabel = "[HOST:]PORT",
      description =
          "With --watch, serve Prometheus metrics at /metrics. The default host is 127.0.0.1.")
  @Nullable String metricsAddress;

  @Mixin final TableOptions tables = new TableOptions();
  @Mixin final Console.Options output = new Console.Options();
  private final Console console;

  SyncCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!watch) {
      if (metricsAddress != null) {
        throw new ConfigException(
            "--metrics needs --watch: a single sync ends before anything could scrape it.");
      }
      return Crew.runAll(
          console,
          tables,
          (dataset, progress) ->
              dryRun
                  ? DryRun.of(dataset, full)
                  : answer(sync(dataset, new SyncRequest(full, progress))));
    }
    if (dryRun) {
      throw new ConfigException("--dry-run cannot be combined with --watch. Leave one out.");
    } else if (intervalSeconds < 1) {
      throw new ConfigException(
          "Cannot use an interval of %d: give 1 second or more.".formatted(intervalSeconds));
    }
    try (Metrics metrics = new Metrics()) {
      if (metricsAddress != null) {
        console.note("Serving metrics at " + metrics.serve(metricsAddress));
      }
      new Watcher(console, tables, metrics, full).run(Duration.ofSeconds(intervalSeconds));
    }
    return Answer.FINE;
  }

  static SyncReport sync(Dataset dataset, SyncRequest request) throws IOException {
    dataset.checkPartitions();
    return dataset.sync().sync(request);
  }

  static Answer answer(SyncReport report) {
    Map<String, ?> facts =
        Map.of(
            "views",
            report.views(),
            "durationMillis",
            report.durationMillis(),
            "requests",
            report.requests());
    boolean reachedTable =
        report.failures().stream().noneMatch(failure -> failure.subject().equals("table"));
    return new Answer(
        report.table(),
        true,
        facts,
        reachedTable ? List.of(report.summary()) : List.of(),
        report.failures());
  }
}
