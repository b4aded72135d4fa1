package io.lockstep.hudi.source;

import static java.util.Objects.requireNonNull;

import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.RowReader;
import io.lockstep.core.source.Amendments;
import java.io.IOException;
import java.util.Set;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The rows of a base file that have a record in the logs. The others cannot change, so Hudi's
 * reader never sees them. Each row that it does see counts as superseded, unless it comes back as
 * it was.
 */
final class TouchedRows extends RowIterator {
  private final Amendments.@Nullable BaseRows base;
  private final MergeContext context;
  private final RoaringBitmap superseded = new RoaringBitmap();
  private @Nullable RowReader reader;
  private @Nullable IndexedRecord current;
  private boolean keysOnly;
  private int position = -1;

  TouchedRows(Amendments.@Nullable BaseRows base, MergeContext context) {
    this.base = base;
    this.context = context;
  }

  RoaringBitmap superseded() {
    return superseded;
  }

  @SuppressWarnings("ReferenceEquality")
  boolean isCurrent(@Nullable Object record) {
    return record != null && record == current;
  }

  /**
   * Whether a merged record is the base row that won, which then stays in its file. A merger that
   * combines fields may change that very object, so then no row counts as unchanged.
   */
  boolean keepIfUnchanged(IndexedRecord merged) {
    if (keysOnly && isCurrent(merged)) {
      superseded.remove(position);
      return true;
    }
    return false;
  }

  /** First called once the logs are read, when it is known which columns the merge needs. */
  @Override
  @Nullable IndexedRecord read() throws IOException {
    if (reader == null) {
      keysOnly = context.picksWholeRows();
      Set<String> deciding = context.decidingColumns();
      reader = requireNonNull(base).open(column -> !keysOnly || deciding.contains(column.name()));
    }
    for (Row row = reader.next(); row != null; row = reader.next()) {
      position = Math.incrementExact(position);
      if (context.isInLogs(row)) {
        superseded.add(position);
        current = context.toRecord(row);
        return current;
      }
    }
    return null;
  }

  @Override
  void release() throws IOException {
    if (reader != null) {
      reader.close();
    }
  }
}
