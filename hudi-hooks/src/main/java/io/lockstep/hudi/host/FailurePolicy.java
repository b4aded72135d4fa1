package io.lockstep.hudi.host;

import java.util.Arrays;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a failed sync does to the writer, whose Hudi commit is already complete. */
enum FailurePolicy {
  CONTINUE,
  FAIL;

  private static final Logger LOG = LoggerFactory.getLogger(FailurePolicy.class);
  private static final String KEY = "hoodie.lockstep.on.failure";

  /**
   * Reads the setting without the engine, since it also governs an engine that cannot start and
   * settings that cannot be parsed. Whoever typed anything but the default did not want it.
   */
  static FailurePolicy of(Map<String, String> properties) {
    boolean fails =
        properties.entrySet().stream()
            .filter(entry -> entry.getKey().trim().equalsIgnoreCase(KEY))
            .anyMatch(entry -> !entry.getValue().trim().equalsIgnoreCase(CONTINUE.name()));
    return fails ? FAIL : CONTINUE;
  }

  void apply(String basePath, Throwable failure) {
    if (!isCalledByHudi()) {
      throw unchecked(failure);
    }
    if (this == CONTINUE) {
      log(basePath, "The writer goes on, and the next sync catches up", failure);
    } else if (HostHudi.hasSpark() && SparkStreaming.isRunningBatch()) {
      // Spark would write the batch again after an exception.
      log(basePath, "The streaming query stops after this batch", failure);
      SparkStreaming.failAfterBatch(failure);
    } else {
      throw unchecked(failure);
    }
  }

  private static void log(String basePath, String consequence, Throwable failure) {
    LOG.error(
        "Lockstep could not publish {}. Its Hudi commit is complete. {}. {}",
        basePath,
        consequence,
        failure.getMessage(),
        failure);
  }

  private static boolean isCalledByHudi() {
    return Arrays.stream(Thread.currentThread().getStackTrace())
        .anyMatch(frame -> frame.getClassName().startsWith("org.apache.hudi."));
  }

  private static RuntimeException unchecked(Throwable failure) {
    return failure instanceof RuntimeException
        ? (RuntimeException) failure
        : new IllegalStateException("Lockstep cannot run on this class path: " + failure, failure);
  }
}
