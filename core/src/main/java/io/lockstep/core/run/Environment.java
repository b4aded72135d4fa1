package io.lockstep.core.run;

import io.lockstep.core.storage.Storage;
import org.apache.hadoop.conf.Configuration;

/**
 * What work needs from the process that runs it, be that the writer or one of its executors.
 *
 * @param storage notes progress with each request; long work between requests tells {@code tasks}
 */
public record Environment(Storage storage, Configuration hadoop, Tasks tasks) {}
