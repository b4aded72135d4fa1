package io.lockstep.core.schema;

import java.io.Serializable;
import java.util.Locale;

/** One partition field: a top-level column, by the source's name for it, and its transform. */
public record Partition(String column, Transform transform) implements Serializable {
  /** Iceberg's transforms of the same names. Delta has only the identity. */
  public enum Transform {
    IDENTITY,
    YEAR,
    MONTH,
    DAY,
    HOUR;

    public String icebergName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
