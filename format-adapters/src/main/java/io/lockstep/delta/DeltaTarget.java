package io.lockstep.delta;

import io.lockstep.core.parquet.Quirk;
import io.lockstep.core.view.Target;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;

/** Publishes a table as Delta Lake. */
public final class DeltaTarget implements Target {
  public static final String FORMAT = "DELTA";

  @Override
  public String format() {
    return FORMAT;
  }

  /** Delta's readers find columns by name, and take partition values from the log alone. */
  @Override
  public Verdict verdict(Quirk quirk) {
    return switch (quirk) {
      case TWO_LEVEL_LIST, MILLIS, INT96, ENUM, FIELD_IDS, PARTITION_VALUE -> Verdict.READS;
      case WIDENED, BYTES_DECIMAL -> Verdict.FAILS;
      case RETYPED, MISLABELLED, RENAMED -> Verdict.MISREADS;
    };
  }

  @Override
  public String failingReaders() {
    return "Spark 3's Delta reader";
  }

  @Override
  public View open(ViewContext context) throws IOException {
    return DeltaView.open(context);
  }
}
