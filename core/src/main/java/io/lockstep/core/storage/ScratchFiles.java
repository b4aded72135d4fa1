package io.lockstep.core.storage;

import java.time.Duration;
import java.util.UUID;

/** Names for files that are written whole and then given their real name in one step. */
final class ScratchFiles {
  // Hidden from every reader, and shaped like neither a base file nor a log file of Hudi's.
  private static final String PREFIX = ".lockstep-";
  private static final String SUFFIX = ".tmp";
  private static final Duration LONGEST_WRITE = Duration.ofHours(1);

  private ScratchFiles() {}

  static String newName() {
    return PREFIX + UUID.randomUUID() + SUFFIX;
  }

  static boolean isAbandoned(FileInfo file) {
    return file.name().startsWith(PREFIX)
        && file.name().endsWith(SUFFIX)
        && System.currentTimeMillis() - file.modifiedMillis() > LONGEST_WRITE.toMillis();
  }
}
