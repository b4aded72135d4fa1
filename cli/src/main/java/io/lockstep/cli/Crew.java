package io.lockstep.cli;

import io.lockstep.cli.config.Dataset;
import io.lockstep.cli.config.TableOptions;
import io.lockstep.core.LockstepException;
import io.lockstep.core.sync.SyncRequest;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Works on tables side by side, so that one's failure or delay stops no other. */
final class Crew implements AutoCloseable {
  private final Console console;
  private final ExecutorService threads;

  Crew(Console console, int atOnce) {
    this.console = console;
    this.threads = Executors.newFixedThreadPool(atOnce);
  }

  /** One command's work on one table. */
  interface Work {
    Answer on(Dataset dataset, SyncRequest.Progress progress) throws IOException;
  }

  /** Prints each table's answer as it comes, and returns the worst exit code. */
  static int runAll(Console console, TableOptions tables, Work work) {
    List<Dataset> datasets = tables.datasets();
    try (Crew crew = new Crew(console, tables.parallelism())) {
      List<CompletableFuture<Answer>> answers =
          datasets.stream().map(dataset -> crew.start(dataset, work, console::print)).toList();
      return answers.stream()
          .mapToInt(answer -> answer.join().exitCode())
          .max()
          .orElse(Answer.FINE);
    }
  }

  CompletableFuture<Answer> start(Dataset dataset, Work work, Consumer<Answer> then) {
    String path = dataset.path();
    ProgressBar bar = console.progress();
    bar.expect();
    return CompletableFuture.supplyAsync(
        () -> {
          Answer answer;
          try {
            answer = work.on(dataset, (done, total) -> bar.update(path, done, total));
          } catch (IOException | RuntimeException | LinkageError e) {
            answer = Answer.failed(path, e);
          } catch (OutOfMemoryError e) {
            answer =
                Answer.failed(
                    path,
                    new LockstepException(
                        "Out of memory. Raise -Xmx in LOCKSTEP_JAVA_OPTS, or lower --parallelism.",
                        e));
          }
          bar.finish(path);
          then.accept(answer);
          return answer;
        },
        threads);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
