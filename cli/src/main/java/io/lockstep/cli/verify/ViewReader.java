package io.lockstep.cli.verify;

import io.lockstep.core.parquet.ColumnStats;
import io.lockstep.core.parquet.Footer;
import io.lockstep.core.parquet.RowReader;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.schema.Partition;
import io.lockstep.core.view.Target;
import io.lockstep.core.view.ViewContext;
import io.lockstep.delta.DeltaTarget;
import io.lockstep.iceberg.IcebergTarget;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** One version of a view, as the readers of its format see it. */
interface ViewReader {
  /** Fixes the newest version for reading; empty for a format that we have no reader of. */
  static Optional<ViewReader> open(Target target, ViewContext context) throws IOException {
    if (target instanceof IcebergTarget) {
      return Optional.of(new IcebergReader(context));
    }
    return target instanceof DeltaTarget ? Optional.of(new DeltaReader(context)) : Optional.empty();
  }

  /** The columns, under the names that a query uses. */
  Schema schema();

  /** Whether the format has partitions of this kind. */
  boolean supports(Partition.Transform transform);

  /** The partition fields, under the names of {@link #schema}. */
  List<Partition> partitions();

  /** Passes on the files that a scan of the whole view opens, as they are found. */
  void scan(Tasks.Action<Listed> files) throws IOException;

  /**
   * How a file's fields are matched with the columns, for {@link RowReader#open}. Values come out
   * at the positions, and statistics under the IDs, of {@link #schema}.
   */
  Matching matching(Footer footer);

  /** The arguments of {@link RowReader#open} of the same names. */
  record Matching(@Nullable Schema writtenAs, Columns columns) {}

  /**
   * A data file, as the view describes it.
   *
   * @param rows null if the view does not say
   * @param partition a value for each of {@link #partitions}, in Iceberg's internal form
   * @param stats what the view says of the columns, parsed only when asked for
   * @param deleted reads the positions that readers skip
   */
  record Listed(
      String path,
      long sizeBytes,
      @Nullable Long rows,
      List<@Nullable Object> partition,
      Supplier<List<ColumnStats>> stats,
      Deletes deleted) {}

  /** A file's deleted rows, not read yet. */
  interface Deletes {
    RoaringBitmap read() throws IOException;
  }
}
