package io.lockstep.core.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.types.Type.TypeID.BINARY;
import static org.apache.iceberg.types.Type.TypeID.BOOLEAN;
import static org.apache.iceberg.types.Type.TypeID.DATE;
import static org.apache.iceberg.types.Type.TypeID.DECIMAL;
import static org.apache.iceberg.types.Type.TypeID.DOUBLE;
import static org.apache.iceberg.types.Type.TypeID.FIXED;
import static org.apache.iceberg.types.Type.TypeID.FLOAT;
import static org.apache.iceberg.types.Type.TypeID.INTEGER;
import static org.apache.iceberg.types.Type.TypeID.LONG;
import static org.apache.iceberg.types.Type.TypeID.STRING;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.lockstep.core.LockstepException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Converts a value that was written under a column's old type. Values are in Iceberg's internal
 * form: days for a date, microseconds for a timestamp, a buffer for bytes.
 */
public final class Casts {
  /** For each type, the types that a column may have had before. */
  private static final Map<Type.TypeID, Set<Type.TypeID>> SOURCES =
      Map.of(
          INTEGER, Set.of(STRING, DATE),
          LONG, Set.of(INTEGER, STRING),
          FLOAT, Set.of(INTEGER, LONG),
          DOUBLE, Set.of(INTEGER, LONG, FLOAT),
          DECIMAL, Set.of(INTEGER, LONG, FLOAT, DOUBLE, DECIMAL, STRING),
          STRING, Set.of(BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL, DATE, BINARY, FIXED),
          DATE, Set.of(STRING, INTEGER),
          BINARY, Set.of(STRING, FIXED));

  private Casts() {}

  /**
   * The conversion between two primitive types. Fractions go through their decimal text, so the
   * float 1.1 becomes the double 1.1, as the source's own readers have it.
   */
  public static Function<Object, @Nullable Object> between(Type from, Type to, String column) {
    if (from.equals(to) || (isCountedInLongs(from) && isCountedInLongs(to))) {
      return value -> value;
    }
    if (!SOURCES.getOrDefault(to.typeId(), Set.of()).contains(from.typeId())) {
      throw new LockstepException(
          "Cannot publish column `%s`: a file holds it as %s, but the table says %s. Rewrite the older files, for example by clustering."
              .formatted(column, from, to));
    }
    return switch (to.typeId()) {
      case INTEGER -> value -> Ints.tryParse(value.toString());
      case LONG ->
          value ->
              value instanceof Number number
                  ? (Long) number.longValue()
                  : Longs.tryParse(value.toString());
      case FLOAT -> value -> ((Number) value).floatValue();
      case DOUBLE -> value -> Double.valueOf(value.toString());
      case DECIMAL -> value -> decimal(value.toString(), (Types.DecimalType) to);
      case STRING -> value -> text(from, value);
      case DATE -> value -> value instanceof String text ? days(text) : value;
      default ->
          value -> value instanceof String text ? ByteBuffer.wrap(text.getBytes(UTF_8)) : value;
    };
  }

  private static boolean isCountedInLongs(Type type) {
    return type.typeId() == Type.TypeID.LONG || type.typeId() == Type.TypeID.TIMESTAMP;
  }

  private static String text(Type from, Object value) {
    if (from.typeId() == Type.TypeID.DATE) {
      return LocalDate.ofEpochDay((Integer) value).toString();
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return value instanceof ByteBuffer bytes
        ? UTF_8.decode(bytes.duplicate()).toString()
        : value.toString();
  }

  /** What does not fit is null, as in a SQL cast. */
  private static @Nullable BigDecimal decimal(String text, Types.DecimalType type) {
    try {
      BigDecimal value = new BigDecimal(text.strip()).setScale(type.scale(), RoundingMode.HALF_UP);
      return value.precision() <= type.precision() ? value : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  private static @Nullable Integer days(String text) {
    try {
      return (int)
          LocalDate.parse(text.strip(), DateTimeFormatter.ofPattern("uuuu-M-d")).toEpochDay();
    } catch (DateTimeException e) {
      return null;
    }
  }
}
