package io.lockstep.core.describe;

import static java.util.Objects.requireNonNull;

import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.RowReader;
import io.lockstep.core.run.Environment;
import io.lockstep.core.run.Job;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.Amendments;
import io.lockstep.core.source.SourceGroup;
import io.lockstep.core.view.ViewFile;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes a group's stand-ins, reading its rows once for all the views that need them.
 *
 * @param baseSizeBytes as the footer confirmed it; 0 without a base file
 * @param copyPaths where to put the stand-in for the whole base file
 * @param amendedPaths where to put the rows that amendments add or change; none to leave those
 *     alone
 */
public record RewriteJob(
    String sourcePath,
    SourceGroup group,
    long baseSizeBytes,
    TableModel model,
    List<String> copyPaths,
    List<String> amendedPaths)
    implements Job<RewriteJob.Result> {
  /** The files that were written, to be given each view's own role and name. */
  public record Result(
      @Nullable ViewFile copy, @Nullable ViewFile amended, RoaringBitmap deletedRows)
      implements Serializable {
    public static final Result NOTHING = new Result(null, null, new RoaringBitmap());
  }

  public long inputBytes() {
    Amendments amendments = group.amendments();
    return baseSizeBytes + (amendments == null ? 0 : amendments.sizeBytes());
  }

  @Override
  public Result run(Environment environment) throws IOException {
    ViewFile copy = copyPaths.isEmpty() ? null : copy(environment);
    if (amendedPaths.isEmpty()) {
      return new Result(copy, null, new RoaringBitmap());
    }
    try (StandInWriter amended = new StandInWriter(environment, amendedPaths, group, model)) {
      Amendments.BaseRows base =
          group.base() == null ? null : wanted -> openBase(environment, wanted);
      RoaringBitmap deleted =
          requireNonNull(group.amendments())
              .merge(environment, model.columns(), base, amended::write);
      deleted.runOptimize();
      return new Result(copy, amended.finish(), deleted);
    }
  }

  private @Nullable ViewFile copy(Environment environment) throws IOException {
    try (RowReader rows = openBase(environment, column -> true);
        StandInWriter copy = new StandInWriter(environment, copyPaths, group, model)) {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        copy.write(row);
      }
      return copy.finish();
    }
  }

  private RowReader openBase(Environment environment, Predicate<NestedField> wanted)
      throws IOException {
    Schema writtenAs = requireNonNull(group.base()).writtenAs();
    return RowReader.open(
        environment,
        RowReader.Range.whole(sourcePath + "/" + group.origin(), baseSizeBytes),
        writtenAs,
        model.columns(),
        wanted);
  }
}
