package io.lockstep.core.view;

import io.lockstep.core.parquet.Quirk;
import java.io.IOException;

/**
 * A table format that Lockstep can publish. Implementations are found by {@link
 * java.util.ServiceLoader} or named in a setting, and need a public constructor without arguments.
 */
public interface Target {
  /** The format's name in upper case, as users list it. */
  String format();

  /** What the format's readers do with a file that has a quirk. */
  Verdict verdict(Quirk quirk);

  /** The readers that are known to stop on a file whose verdict is {@link Verdict#FAILS}. */
  default String failingReaders() {
    return "Some readers";
  }

  /**
   * Loads the view's newest version, writing nothing.
   *
   * @throws LockstepException if its folder holds metadata or commits that are not Lockstep's
   */
  View open(ViewContext context) throws IOException;

  /** From best to worst. */
  enum Verdict {
    READS,
    /** Some reader stops with an error. */
    FAILS,
    /** Some reader returns wrong rows and no error. */
    MISREADS
  }
}
