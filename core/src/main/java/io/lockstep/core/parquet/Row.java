package io.lockstep.core.parquet;

import java.util.Arrays;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** The values of a row or struct, by position, in Iceberg's internal form. */
public final class Row implements StructLike {
  private final @Nullable Object[] values;

  public Row(int size) {
    this.values = new Object[size];
  }

  public static Row of(@Nullable Object... values) {
    Row row = new Row(values.length);
    System.arraycopy(values, 0, row.values, 0, values.length);
    return row;
  }

  public @Nullable Object get(int position) {
    return values[position];
  }

  @Override
  public <T> @Nullable T get(int position, Class<T> type) {
    return type.cast(values[position]);
  }

  @Override
  public <T> void set(int position, @Nullable T value) {
    values[position] = value;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row that && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return Arrays.toString(values);
  }
}
