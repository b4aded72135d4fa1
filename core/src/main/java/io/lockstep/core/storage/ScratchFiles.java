package io.lockstep.core.storage;

import java.util.UUID;

/** Names for files that are written whole and then given their real name in one step. */
final class ScratchFiles {
  // Hidden from every reader, and shaped like neither a base file nor a log file of Hudi's.
  private static final String PREFIX = ".lockstep-";
  private static final String SUFFIX = ".tmp";

  private ScratchFiles() {}

  static String newName() {
    return PREFIX + UUID.randomUUID() + SUFFIX;
  }

  static boolean isScratch(String name) {
    return name.startsWith(PREFIX) && name.endsWith(SUFFIX);
  }
}
