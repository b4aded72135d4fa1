package io.lockstep.core.parquet;

import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MILLIS;
import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.NANOS;

import io.lockstep.core.schema.Casts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * How one primitive Parquet column becomes the values of one view column.
 *
 * @param decoder from Parquet's raw value to the column's
 */
record Leaf(Function<Object, @Nullable Object> decoder, Set<Quirk> quirks) {
  private static final long LAST_MILLISECOND =
      Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();

  static Leaf of(PrimitiveType file, NestedField column, boolean countedInMillis) {
    Type type = column.type();
    if (type.isListType() && file.getTypeLength() > 0) {
      Type element = type.asListType().elementType();
      return new Leaf(raw -> unpack((Binary) raw, element), Set.of(Quirk.RETYPED));
    }
    if (type instanceof Types.TimestampType timestamp
        && file.getPrimitiveTypeName() == PrimitiveTypeName.INT64) {
      return timestamp(file, timestamp, countedInMillis);
    }
    Stored stored = stored(file);
    Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
    if (stored.quirk() != null) {
      quirks.add(stored.quirk());
    }
    if (!stored.type().equals(type)) {
      // Readers widen a float by its bits, the source by its digits.
      boolean widened =
          type.isPrimitiveType()
              && type.typeId() != Type.TypeID.DOUBLE
              && TypeUtil.isPromotionAllowed(stored.type(), type.asPrimitiveType());
      quirks.add(widened ? Quirk.WIDENED : Quirk.RETYPED);
    }
    return new Leaf(
        stored.decoder().andThen(Casts.between(stored.type(), type, column.name())), quirks);
  }

  /** Whether the least and greatest raw values are also the least and greatest decoded ones. */
  boolean keepsOrder() {
    return Collections.disjoint(quirks, Set.of(Quirk.RETYPED, Quirk.MISLABELLED, Quirk.INT96));
  }

  private static Leaf timestamp(
      PrimitiveType file, Types.TimestampType type, boolean countedInMillis) {
    TimestampLogicalTypeAnnotation label =
        file.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation found
            ? found
            : null;
    boolean labelledMillis = label != null && label.getUnit() == MILLIS;
    Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
    if (labelledMillis) {
      quirks.add(Quirk.MILLIS);
    }
    if (label == null
        || label.getUnit() == NANOS
        || label.isAdjustedToUTC() != type.shouldAdjustToUTC()
        || (countedInMillis && !labelledMillis)) {
      quirks.add(Quirk.MISLABELLED);
    }
    if (label != null && label.getUnit() == NANOS) {
      return new Leaf(raw -> Math.floorDiv((Long) raw, 1000L), quirks);
    }
    if (labelledMillis || !countedInMillis) {
      return new Leaf(raw -> Math.multiplyExact((Long) raw, labelledMillis ? 1000L : 1L), quirks);
    }
    // Spark's row writer puts true microseconds into such a column. As milliseconds they would be
    // past the year 9999.
    return new Leaf(
        raw -> Math.abs((Long) raw) > LAST_MILLISECOND ? raw : (Object) ((Long) raw * 1000),
        quirks);
  }

  private record Stored(Type type, Function<Object, Object> decoder, @Nullable Quirk quirk) {
    static Stored as(Type type, @Nullable Quirk quirk) {
      return new Stored(type, Function.identity(), quirk);
    }
  }

  private static Stored stored(PrimitiveType file) {
    LogicalTypeAnnotation label = file.getLogicalTypeAnnotation();
    if (label instanceof DecimalLogicalTypeAnnotation decimal) {
      return new Stored(
          Types.DecimalType.of(decimal.getPrecision(), decimal.getScale()),
          raw -> decimal(raw, decimal.getScale()),
          file.getPrimitiveTypeName() == PrimitiveTypeName.BINARY ? Quirk.BYTES_DECIMAL : null);
    }
    Quirk clock =
        label instanceof TimeLogicalTypeAnnotation
                || label instanceof TimestampLogicalTypeAnnotation
            ? Quirk.RETYPED
            : null;
    boolean date = LogicalTypeAnnotation.dateType().equals(label);
    return switch (file.getPrimitiveTypeName()) {
      case BOOLEAN -> Stored.as(Types.BooleanType.get(), null);
      case INT32 -> Stored.as(date ? Types.DateType.get() : Types.IntegerType.get(), clock);
      case INT64 -> Stored.as(Types.LongType.get(), clock);
      case FLOAT -> Stored.as(Types.FloatType.get(), null);
      case DOUBLE -> Stored.as(Types.DoubleType.get(), null);
      case INT96 ->
          new Stored(
              Types.TimestampType.withZone(),
              raw -> ParquetUtil.extractTimestampInt96(littleEndian((Binary) raw)),
              Quirk.INT96);
      case BINARY, FIXED_LEN_BYTE_ARRAY -> bytes(file);
    };
  }

  private static Stored bytes(PrimitiveType file) {
    LogicalTypeAnnotation label = file.getLogicalTypeAnnotation();
    if (label == null) {
      boolean fixed = file.getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
      Type type = fixed ? Types.FixedType.ofLength(file.getTypeLength()) : Types.BinaryType.get();
      return new Stored(type, raw -> ByteBuffer.wrap(((Binary) raw).getBytes()), null);
    }
    if (label.equals(LogicalTypeAnnotation.uuidType())) {
      return new Stored(
          Types.StringType.get(),
          raw -> UUIDUtil.convert(((Binary) raw).getBytes()).toString(),
          Quirk.RETYPED);
    }
    Quirk quirk = label.equals(LogicalTypeAnnotation.stringType()) ? null : Quirk.ENUM;
    return new Stored(Types.StringType.get(), raw -> ((Binary) raw).toStringUsingUTF8(), quirk);
  }

  private static BigDecimal decimal(Object raw, int scale) {
    return raw instanceof Binary bytes
        ? new BigDecimal(new BigInteger(bytes.getBytes()), scale)
        : BigDecimal.valueOf(((Number) raw).longValue(), scale);
  }

  private static List<Object> unpack(Binary vector, Type element) {
    return Vectors.unpack(vector.getBytes(), element);
  }

  private static ByteBuffer littleEndian(Binary raw) {
    return ByteBuffer.wrap(raw.getBytes()).order(ByteOrder.LITTLE_ENDIAN);
  }
}
