package io.lockstep.core.run;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.lockstep.core.LockstepException;
import io.lockstep.core.storage.Storages;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;

/** Carries jobs to executors and their results back, as bytes that the host need not understand. */
public final class RemoteTasks {
  /** An executor's time is limited by the cluster. */
  private static final Duration NO_LIMIT = Duration.ofDays(1);

  private RemoteTasks() {}

  /** An executor's entry point. A failure travels back as a result, so that it keeps its type. */
  public static byte[] run(byte[] task, Configuration hadoop) {
    List<Job<Serializable>> jobs = SerializationUtils.deserialize(task);
    Environment environment = new Environment(Storages.of(hadoop), hadoop, new Tasks(NO_LIMIT));
    try {
      return pack(environment.tasks().map(jobs, job -> job.run(environment)));
    } catch (IOException | LockstepException e) {
      return SerializationUtils.serialize(e);
    }
  }

  static <R extends Serializable> List<R> send(
      List<? extends Job<R>> jobs, int jobsPerTask, Executors executors) throws IOException {
    List<byte[]> tasks =
        Lists.partition(jobs, jobsPerTask).stream().map(RemoteTasks::pack).toList();
    List<R> results = new ArrayList<>();
    for (byte[] answer : executors.run(tasks)) {
      Object outcome = SerializationUtils.deserialize(answer);
      if (outcome instanceof Exception failure) {
        Throwables.throwIfUnchecked(failure);
        throw (IOException) failure;
      }
      @SuppressWarnings("unchecked")
      List<R> ofTask = (List<R>) outcome;
      results.addAll(ofTask);
    }
    return results;
  }

  private static byte[] pack(List<?> items) {
    return SerializationUtils.serialize(new ArrayList<>(items));
  }
}
