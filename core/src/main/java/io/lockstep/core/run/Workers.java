package io.lockstep.core.run;

import io.lockstep.core.config.Setting.UseExecutors;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/**
 * Runs jobs here, or on the writer's executors when there is enough work to pay for a Spark job.
 */
public record Workers(Environment environment, Executors executors, UseExecutors use) {
  private static final int MANY_FOOTERS = 4_000;
  private static final int FOOTERS_PER_TASK = 250;
  private static final long MANY_BYTES = 64L << 20;

  /** Each heavy job holds a row group that it reads, one that it writes, and a slice's changes. */
  private static final long HEAP_PER_HEAVY_JOB = 384L << 20;

  /** Runs jobs that make one small request each. */
  public <R extends Serializable> List<R> light(List<? extends Job<R>> jobs) throws IOException {
    return isRemote(jobs, jobs.size() >= MANY_FOOTERS)
        ? send(jobs, FOOTERS_PER_TASK)
        : environment.tasks().map(jobs, job -> job.run(environment));
  }

  /** Runs jobs that read and write rows, {@code inputBytes} of them in all. */
  public <R extends Serializable> List<R> heavy(List<? extends Job<R>> jobs, long inputBytes)
      throws IOException {
    if (isRemote(jobs, inputBytes >= MANY_BYTES)) {
      return send(jobs, 1);
    }
    return environment.tasks().map(jobs, heavyAtOnce(), job -> job.run(environment));
  }

  /** How many jobs that read rows this process can run at once. */
  public static int heavyAtOnce() {
    Runtime jvm = Runtime.getRuntime();
    return (int)
        Math.max(1, Math.min(2L * jvm.availableProcessors(), jvm.maxMemory() / HEAP_PER_HEAVY_JOB));
  }

  private boolean isRemote(List<?> jobs, boolean worthIt) {
    return !jobs.isEmpty()
        && (use == UseExecutors.ALWAYS
            || (use == UseExecutors.AUTO && worthIt && executors.areRemote()));
  }

  private <R extends Serializable> List<R> send(List<? extends Job<R>> jobs, int jobsPerTask)
      throws IOException {
    return environment.tasks().unwatched(() -> RemoteTasks.send(jobs, jobsPerTask, executors));
  }
}
