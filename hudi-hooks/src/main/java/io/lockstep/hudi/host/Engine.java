package io.lockstep.hudi.host;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The bundle's private side, as the hooks see it. Only types of the JDK, of Hadoop and of this
 * package may cross, since each side has its own copy of the other libraries.
 */
public interface Engine {
  /** The {@code hudiMajor} of a process that is not a Hudi writer. */
  int NO_WRITER = -1;

  /**
   * Lets a writer start, or throws for a bad setting or a released table.
   *
   * @param hudiMajor the writer's Hudi line, 0 or 1
   * @return the view's field ID registry, if writer support is on
   */
  Optional<String> admit(
      String basePath, Map<String, String> properties, Configuration hadoop, int hudiMajor);

  /**
   * Publishes the commits that are waiting.
   *
   * @param cluster the writer's executors, if it has any
   */
  Outcome sync(
      String basePath,
      Map<String, String> properties,
      Configuration hadoop,
      int hudiMajor,
      @Nullable Cluster cluster);

  /** Runs, on an executor, one of the tasks given to {@link Cluster#run}. */
  byte[] runTask(byte[] task, Configuration hadoop) throws IOException;

  /** The ID that the next sync gives each column path of a schema. */
  Map<List<String>, Integer> assignFieldIds(String registry, String avroSchemaJson);

  /** Machines that run tasks. */
  interface Cluster {
    /** Whether the tasks leave this process. */
    boolean isRemote();

    /** The results of {@link Engine#runTask}, in the order of the tasks. */
    List<byte[]> run(List<byte[]> tasks) throws IOException;
  }

  /** What a sync did. */
  interface Outcome {
    /** Values for Hudi's metrics reporter, by name. */
    Map<String, Long> gauges();

    /** Everything that went wrong, as one exception. */
    Optional<RuntimeException> failure();

    /** Whether the table has been handed over, so that its Hudi writer must stop. */
    boolean isReleased();
  }
}
