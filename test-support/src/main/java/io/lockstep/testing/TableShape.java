package io.lockstep.testing;

/**
 * What a {@link SyntheticTable} looks like.
 *
 * @param tableVersion 6 or 9
 * @param columns how many, at least 3, not counting Hudi's meta columns
 * @param hardLinked whether the files that one commit writes to a partition are links to one file.
 *     That makes a million files affordable, but their rows are then not the table's {@code
 *     rows()}.
 */
public record TableShape(int tableVersion, int columns, int filesPerPartition, boolean hardLinked) {
  public static final TableShape SMALL = new TableShape(9, 5, 3, false);
  public static final TableShape LARGE = new TableShape(9, 20, 100, true);

  public TableShape withTableVersion(int version) {
    return new TableShape(version, columns, filesPerPartition, hardLinked);
  }

  public TableShape withColumns(int count) {
    return new TableShape(tableVersion, count, filesPerPartition, hardLinked);
  }

  public TableShape withFilesPerPartition(int count) {
    return new TableShape(tableVersion, columns, count, hardLinked);
  }
}
