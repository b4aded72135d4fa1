package io.lockstep.iceberg;

import io.lockstep.core.parquet.Quirk;
import io.lockstep.core.view.Target;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;

/** Publishes a table as Iceberg, in the layout of a file-system table. */
public final class IcebergTarget implements Target {
  public static final String FORMAT = "ICEBERG";

  @Override
  public String format() {
    return FORMAT;
  }

  /**
   * Iceberg's Java readers take a two-level list's repetition level from the group above it, and so
   * run past the end of the first row; no metadata changes that. They compare a filter's
   * microseconds with a row group's raw statistics, which skips rows counted in milliseconds.
   */
  @Override
  public Verdict verdict(Quirk quirk) {
    return switch (quirk) {
      case WIDENED, RENAMED -> Verdict.READS;
      case TWO_LEVEL_LIST, INT96, ENUM, BYTES_DECIMAL -> Verdict.FAILS;
      case MILLIS, RETYPED, MISLABELLED, FIELD_IDS, PARTITION_VALUE -> Verdict.MISREADS;
    };
  }

  @Override
  public String failingReaders() {
    return "Iceberg's Java readers (Spark, Flink)";
  }

  @Override
  public View open(ViewContext context) throws IOException {
    return IcebergView.open(context);
  }
}
