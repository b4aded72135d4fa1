package io.lockstep.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.FloatNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Iterables;
import io.lockstep.core.Json;
import io.lockstep.core.config.Settings;
import io.lockstep.core.parquet.ColumnStats;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.view.ViewFile;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Writes a file's statistics in Delta's form. A bound that a reader might misparse is left out. */
final class FileStats {
  /** Delta's own default. */
  private static final int MOST_COLUMNS = 32;

  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final DateTimeFormatter MILLIS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS");

  private static final Set<Type.TypeID> UNBOUNDED =
      Set.of(
          Type.TypeID.BOOLEAN,
          Type.TypeID.BINARY,
          Type.TypeID.FIXED,
          Type.TypeID.LIST,
          Type.TypeID.MAP);

  private final Schema schema;

  /** The columns that have statistics, each with its path under the files' names. */
  private final Map<Integer, List<String>> paths = new LinkedHashMap<>();

  private final Map<Integer, String> presentedNames = new HashMap<>();

  /** Every file has sound bounds for these, or none at all. */
  private final Set<Integer> listed;

  /**
   * Prepares for a model's columns.
   *
   * @param listedSoFar the columns that readers were told to skip by; null if all files are added
   *     anew
   */
  FileStats(TableModel model, Settings settings, @Nullable List<Integer> listedSoFar) {
    this.schema = model.columns().schema();
    Schema presented = model.presented(settings);
    List<String> partitions = model.identityColumns(presented);
    for (NestedField column : presented.columns()) {
      if (!partitions.contains(column.name()) && model.columns().isWorthStats(column.fieldId())) {
        index(column, List.of(), "");
      }
    }
    this.listed = new LinkedHashSet<>(paths.keySet());
    if (listedSoFar != null) {
      listed.retainAll(listedSoFar);
    }
  }

  /**
   * A column that is added later is not listed: older files have no bounds for it, and delta-rs
   * would skip them when asked for its nulls.
   */
  List<Integer> listed() {
    return List.copyOf(listed);
  }

  /** The value of {@code delta.dataSkippingStatsColumns}; empty if no column has statistics. */
  String columnList() {
    return listed.stream().map(presentedNames::get).collect(Collectors.joining(","));
  }

  /**
   * A file gets bounds for all of the listed columns that it holds values of, or for none: delta-rs
   * takes one missing bound to mean that no row matches. With a deletion vector, the numbers stay
   * those of the whole file.
   */
  String toJson(ViewFile file, boolean hasDeletes) {
    ObjectNode json = Json.object().put("numRecords", file.rows());
    ObjectNode minima = Json.object();
    ObjectNode maxima = Json.object();
    ObjectNode nulls = json.putObject("nullCount");
    Set<Integer> unbounded = new HashSet<>(listed);
    for (ColumnStats column : file.stats()) {
      List<String> path = paths.get(column.id());
      if (path == null) {
        continue;
      }
      Type type = schema.findType(column.id());
      JsonNode min = bound(type, column.min(), false);
      JsonNode max = bound(type, column.max(), true);
      if (column.nulls() != null) {
        put(nulls, path, LongNode.valueOf(column.nulls()));
      }
      if (min != null && max != null) {
        put(minima, path, min);
        put(maxima, path, max);
      }
      if ((min != null && max != null) || Objects.equals(column.nulls(), file.rows())) {
        unbounded.remove(column.id());
      }
    }
    if (unbounded.isEmpty() && !listed.isEmpty()) {
      json.set("minValues", minima);
      json.set("maxValues", maxima);
    }
    return Json.write(hasDeletes ? json.put("tightBounds", false) : json);
  }

  private void index(NestedField shown, List<String> parent, String shownParent) {
    List<String> path =
        Stream.concat(parent.stream(), Stream.of(schema.findField(shown.fieldId()).name()))
            .toList();
    String name =
        shownParent
            + (shown.name().matches("[A-Za-z_]\\w*")
                ? shown.name()
                : "`" + shown.name().replace("`", "``") + "`");
    if (shown.type() instanceof StructType struct) {
      struct.fields().forEach(child -> index(child, path, name + "."));
    } else if (paths.size() < MOST_COLUMNS && !UNBOUNDED.contains(shown.type().typeId())) {
      paths.put(shown.fieldId(), path);
      presentedNames.put(shown.fieldId(), name);
    }
  }

  private static void put(ObjectNode root, List<String> path, JsonNode value) {
    ObjectNode parent = root;
    for (String name : path.subList(0, path.size() - 1)) {
      parent = parent.withObjectProperty(name);
    }
    parent.set(Iterables.getLast(path), value);
  }

  private static @Nullable JsonNode bound(Type type, @Nullable Object value, boolean upper) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case INTEGER, LONG -> LongNode.valueOf(((Number) value).longValue());
      case STRING -> TextNode.valueOf((String) value);
      case DECIMAL -> DecimalNode.valueOf((BigDecimal) value);
      case FLOAT -> Float.isFinite((Float) value) ? FloatNode.valueOf((Float) value) : null;
      case DOUBLE -> Double.isFinite((Double) value) ? DoubleNode.valueOf((Double) value) : null;
      case DATE ->
          isOrdinary((Integer) value)
              ? TextNode.valueOf(LocalDate.ofEpochDay((Integer) value).toString())
              : null;
      case TIMESTAMP ->
          TextNode.valueOf(timestamp((Types.TimestampType) type, (Long) value, upper));
      default -> null;
    };
  }

  /** Rounds outwards to milliseconds: only some readers allow for a maximum that was cut short. */
  private static @Nullable String timestamp(Types.TimestampType type, long micros, boolean upper) {
    long millis = Math.floorDiv(micros, 1000L) + (upper && micros % 1000 != 0 ? 1 : 0);
    return isOrdinary(Math.floorDiv(millis, TimeUnit.DAYS.toMillis(1)))
        ? MILLIS.format(DateTimeUtil.timestampFromMicros(millis * 1000))
            + (type.shouldAdjustToUTC() ? "Z" : "")
        : null;
  }

  /** Whether the day has a year of four digits, as every parser takes. */
  private static boolean isOrdinary(long day) {
    return day >= FIRST_DAY && day <= LAST_DAY;
  }
}
