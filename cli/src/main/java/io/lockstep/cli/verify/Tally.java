package io.lockstep.cli.verify;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.RowReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The number of some rows, and a digest of them that does not depend on their order. */
record Tally(long rows, long digest) {
  static final Tally NONE = counted(0);

  static Tally counted(long rows) {
    return new Tally(rows, 0);
  }

  /** Of one row's columns at some positions. */
  static Tally of(Row row, int[] positions) {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    for (int position : positions) {
      put(hasher, row.get(position));
    }
    return new Tally(1, hasher.hash().asLong());
  }

  /** Of a file's rows but the deleted ones, each after {@code completion}. Closes the reader. */
  static Tally of(
      RowReader reader, RoaringBitmap deleted, UnaryOperator<Row> completion, int[] positions)
      throws IOException {
    try (reader) {
      Tally tally = NONE;
      int position = 0;
      for (Row row = reader.next(); row != null; row = reader.next()) {
        if (!deleted.contains(position++)) {
          tally = tally.plus(of(completion.apply(row), positions));
        }
      }
      return tally;
    }
  }

  /** A sum, unlike an exclusive or, notices a row that is there twice. */
  Tally plus(Tally other) {
    return new Tally(rows + other.rows, digest + other.digest);
  }

  private static void put(Hasher hasher, @Nullable Object value) {
    hasher.putBoolean(value == null);
    if (value instanceof Row row) {
      for (int i = 0; i < row.size(); i++) {
        put(hasher, row.get(i));
      }
    } else if (value instanceof List<?> items) {
      hasher.putInt(items.size());
      items.forEach(item -> put(hasher, item));
    } else if (value instanceof Map<?, ?> map) {
      int[] both = {0, 1};
      hasher.putLong(
          map.entrySet().stream()
              .mapToLong(entry -> of(Row.of(entry.getKey(), entry.getValue()), both).digest)
              .sum());
    } else if (value instanceof ByteBuffer bytes) {
      hasher.putInt(bytes.remaining()).putBytes(bytes.duplicate());
    } else if (value instanceof Long || value instanceof Integer) {
      hasher.putLong(((Number) value).longValue());
    } else if (value instanceof Double || value instanceof Float) {
      hasher.putLong(Double.doubleToLongBits(((Number) value).doubleValue()));
    } else if (value != null) {
      String text = value.toString();
      hasher.putInt(text.length()).putUnencodedChars(text);
    }
  }
}
