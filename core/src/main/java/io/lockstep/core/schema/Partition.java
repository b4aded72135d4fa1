package io.lockstep.core.schema;

import java.io.Serializable;
import java.util.Locale;
import java.util.function.Function;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** One partition field: a top-level column, by the source's name for it, and its transform. */
public record Partition(String column, Transform transform) implements Serializable {
  /** This field's value for a value of its column, both in Iceberg's internal form. */
  @SuppressWarnings("unchecked")
  public @Nullable Object valueOf(Type type, @Nullable Object value) {
    return ((Function<@Nullable Object, Object>)
            Transforms.fromString(transform.icebergName()).bind(type))
        .apply(value);
  }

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
