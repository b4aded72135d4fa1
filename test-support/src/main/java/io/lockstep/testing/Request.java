package io.lockstep.testing;

/**
 * One call to a {@link ProbedFileSystem}.
 *
 * @param number its place among the calls since the probe was reset, from 0
 */
public record Request(int number, Kind kind, String path) {
  /** What a call does. */
  public enum Kind {
    OPEN,
    STAT,
    LIST,
    CREATE,
    CREATE_IF_ABSENT,
    RENAME,
    DELETE,
    MAKE_FOLDER;

    public boolean writes() {
      return this != OPEN && this != STAT && this != LIST;
    }
  }
}
