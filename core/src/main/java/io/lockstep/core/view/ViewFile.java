package io.lockstep.core.view;

import io.lockstep.core.parquet.ColumnStats;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A data file in a view.
 *
 * @param path relative to the source's base path for a source file, else to the view's own folder
 * @param partition a value for each of the model's partitions, in Iceberg's internal form
 * @param stats not needed in what {@link View#find} returns
 * @param note whatever the view that found the file wants back when the file is replaced
 */
public record ViewFile(
    Role role,
    String path,
    long sizeBytes,
    long rows,
    List<@Nullable Object> partition,
    List<ColumnStats> stats,
    @Nullable String note)
    implements Serializable {
  /**
   * Where a file's rows come from. Both kinds of base file hold the same rows in the same order.
   */
  public enum Role {
    /** The source's base file, in place. */
    SOURCE,
    /** A stand-in for the base file. */
    COPY,
    /** A stand-in for the rows that amendments add or change. */
    AMENDED;

    /** The role of a stand-in, which its name tells. */
    public static Role ofStandIn(String name) {
      return Attempt.labelOf(name).equals(ViewState.StandIns.AMENDED) ? AMENDED : COPY;
    }
  }

  public ViewFile as(Role newRole, String newPath) {
    return new ViewFile(newRole, newPath, sizeBytes, rows, partition, stats, note);
  }
}
