package io.lockstep.core.source;

import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.RowReader;
import io.lockstep.core.run.Environment;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.schema.Columns;
import java.io.IOException;
import java.io.Serializable;
import java.util.function.Predicate;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Changes to a group's rows that the source keeps outside its base file. */
public interface Amendments extends Serializable {
  /** Differs whenever the outcome may. */
  String revision();

  long sizeBytes();

  /**
   * Merges the changes with the base file.
   *
   * @param base null if the group has no base file
   * @param added takes each row that the base file does not hold as it is now
   * @return the positions of the base file's rows that no longer count
   */
  RoaringBitmap merge(
      Environment environment, Columns columns, @Nullable BaseRows base, Tasks.Action<Row> added)
      throws IOException;

  /** Opens the base file for some of the top-level columns. */
  interface BaseRows {
    RowReader open(Predicate<NestedField> wanted) throws IOException;
  }
}
