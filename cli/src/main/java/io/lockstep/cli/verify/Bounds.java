package io.lockstep.cli.verify;

import io.lockstep.core.parquet.ColumnStats;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Comparators;
import org.jspecify.annotations.Nullable;

/** Checks the statistics by which readers skip a file against the file's own footer. */
final class Bounds {
  private Bounds() {}

  /** The IDs of the columns of which a view claims what is not so. */
  static List<Integer> contradicted(List<ColumnStats> claimed, List<ColumnStats> actual) {
    Map<Integer, ColumnStats> byId = new HashMap<>();
    actual.forEach(column -> byId.put(column.id(), column));
    return claimed.stream()
        .filter(claim -> contradicts(claim, byId.get(claim.id())))
        .map(ColumnStats::id)
        .toList();
  }

  private static boolean contradicts(ColumnStats claim, @Nullable ColumnStats fact) {
    if (fact == null) {
      return false;
    }
    boolean nullsDiffer =
        claim.nulls() != null && fact.nulls() != null && !claim.nulls().equals(fact.nulls());
    return nullsDiffer || exceeds(claim.min(), fact.min()) || exceeds(fact.max(), claim.max());
  }

  @SuppressWarnings("unchecked")
  private static boolean exceeds(@Nullable Object one, @Nullable Object other) {
    if (one == null || other == null) {
      return false;
    } else if (one instanceof CharSequence text) {
      return Comparators.charSequences().compare(text, (CharSequence) other) > 0;
    } else if (one instanceof Float || one instanceof Double) {
      return ((Number) one).doubleValue()
          > ((Number) other).doubleValue(); // The two zeros are equal.
    }
    return ((Comparable<Object>) one).compareTo(other) > 0;
  }
}
