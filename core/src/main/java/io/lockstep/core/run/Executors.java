package io.lockstep.core.run;

import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Setting;
import java.io.IOException;
import java.util.List;

/** The writer's cluster, if it has one. */
public interface Executors {
  /** No cluster: tasks cannot be sent anywhere. */
  Executors NONE =
      new Executors() {
        @Override
        public boolean areRemote() {
          return false;
        }

        @Override
        public List<byte[]> run(List<byte[]> tasks) {
          throw new ConfigException(
              "%s is 'always', but this process has no Spark executors. Set it to 'auto'."
                  .formatted(Setting.EXECUTORS.key()));
        }
      };

  /** Whether the executors are other processes, so that using them adds capacity. */
  boolean areRemote();

  /**
   * Passes each task to {@link RemoteTasks#run} on an executor, and returns the results in order.
   */
  List<byte[]> run(List<byte[]> tasks) throws IOException;
}
