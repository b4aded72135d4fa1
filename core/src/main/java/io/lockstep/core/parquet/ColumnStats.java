package io.lockstep.core.parquet;

import java.io.Serializable;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one column's values in one file. What is not known is null.
 *
 * @param min a lower bound, in Iceberg's internal form; the bounds are both known or both not
 */
public record ColumnStats(int id, @Nullable Long nulls, @Nullable Object min, @Nullable Object max)
    implements Serializable {
  private static final int BOUND_CODE_POINTS = 32;

  static ColumnStats unknown(int id) {
    return new ColumnStats(id, null, null, null);
  }

  /** These statistics with long strings cut to bounds that still hold. */
  public ColumnStats shortened() {
    if (min instanceof String least && max instanceof String greatest) {
      String upper = UnicodeUtil.truncateStringMax(greatest, BOUND_CODE_POINTS);
      String lower = upper == null ? null : UnicodeUtil.truncateStringMin(least, BOUND_CODE_POINTS);
      return new ColumnStats(id, nulls, lower, upper);
    }
    return this;
  }
}
