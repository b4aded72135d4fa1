package io.lockstep.core.describe;

import io.lockstep.core.config.Values;
import io.lockstep.core.parquet.Row;
import io.lockstep.core.schema.Partition;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.SourceGroup;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The values that a group's folder gives its identity partition columns, whatever its files say.
 */
public final class FolderValues {
  private final Map<String, @Nullable Object> byColumn = new HashMap<>();
  private final Map<Integer, @Nullable Object> byPosition = new HashMap<>();

  public FolderValues(SourceGroup group, TableModel model) {
    for (Partition partition : model.partitions()) {
      String text = group.folderValues().get(partition.column());
      if (text != null && partition.transform() == Partition.Transform.IDENTITY) {
        NestedField column = model.column(partition);
        Object value = text.isEmpty() ? null : parse(text, column.type());
        if (value != null || text.isEmpty()) {
          byColumn.put(partition.column(), value);
          byPosition.put(model.columns().schema().columns().indexOf(column), value);
        }
      }
    }
  }

  /** Sets the row's partition columns, as the source's own reader does. */
  public Row applyTo(Row row) {
    byPosition.forEach(row::set);
    return row;
  }

  boolean has(Partition partition) {
    return byColumn.containsKey(partition.column());
  }

  @Nullable Object get(Partition partition) {
    return byColumn.get(partition.column());
  }

  /** Null if the text is not in the type's usual form; the file's own value then decides. */
  private static @Nullable Object parse(String text, Type type) {
    try {
      return switch (type.typeId()) {
        case BOOLEAN -> Values.flag(text);
        case DECIMAL ->
            new BigDecimal(text)
                .setScale(((Types.DecimalType) type).scale(), RoundingMode.UNNECESSARY);
        case TIMESTAMP -> micros(text, (Types.TimestampType) type);
        default -> Conversions.fromPartitionString(type, text);
      };
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      return null;
    }
  }

  private static long micros(String text, Types.TimestampType type) {
    if (text.matches("-?\\d+")) {
      return Long.parseLong(text);
    } else if (text.endsWith("Z")) {
      return DateTimeUtil.microsFromInstant(Instant.parse(text));
    }
    LocalDateTime local = LocalDateTime.parse(text.replace(' ', 'T'));
    return type.shouldAdjustToUTC()
        ? DateTimeUtil.microsFromInstant(Timestamp.valueOf(local).toInstant())
        : DateTimeUtil.microsFromTimestamp(local);
  }
}
