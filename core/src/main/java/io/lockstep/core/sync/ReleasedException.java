package io.lockstep.core.sync;

import io.lockstep.core.LockstepException;

/** The table was handed over to another format, so the source must not be written any more. */
public final class ReleasedException extends LockstepException {
  private static final long serialVersionUID = 1L;

  ReleasedException(String table, String format) {
    super(
        "%s was released as an ordinary %s table. Writing or cleaning it with Hudi can destroy that table's files: stop this writer and write it as %s."
            .formatted(table, format, format));
  }
}
