package io.lockstep.cli.verify;

import java.util.List;

/**
 * How one view compares with its source.
 *
 * @param commit the source's commit that the view claims to hold; empty if none
 * @param files the data files that a reader would open
 * @param rows the rows that it would return
 */
public record Verdict(
    String format, Result result, String commit, long files, long rows, List<String> differences) {
  /** The outcome. */
  public enum Result {
    SAME,
    DIFFERS,
    /** The source has newer commits, so there is nothing to compare with. */
    BEHIND,
    ABSENT,
    /** The source has no columns yet, and so no view. */
    EMPTY,
    /** The format is a third party's. */
    UNCHECKED
  }

  static Verdict of(String format, Result result, String commit, String... differences) {
    return new Verdict(format, result, commit, 0, 0, List.of(differences));
  }
}
