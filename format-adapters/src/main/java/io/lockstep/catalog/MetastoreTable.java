package io.lockstep.catalog;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** How a view looks as a table of Hive Metastore or Glue, which share one model. */
final class MetastoreTable {
  /** Dropping any other kind of table makes the metastore delete its folder. */
  static final String EXTERNAL = "EXTERNAL_TABLE";

  static final String METADATA_LOCATION = "metadata_location";
  static final String SERDE = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";

  /** The serde parameter from which Spark and Trino take a Delta table's location. */
  static final String PATH = "path";

  private static final String TABLE_TYPE = "table_type";
  private static final String PROVIDER = "spark.sql.sources.provider";
  private static final int MAX_COMMENT_CHARS = 255;

  /** What other tools leave in an entry that would go stale, or would make a drop delete files. */
  private static final List<String> DROPPED_PARAMETERS =
      List.of(
          "external.table.purge",
          "uuid",
          "current-schema",
          "current-snapshot-id",
          "current-snapshot-summary",
          "current-snapshot-timestamp-ms",
          "default-partition-spec",
          "snapshot-count",
          "numFiles",
          "numRows",
          "totalSize");

  private MetastoreTable() {}

  record Column(String name, String type, @Nullable String comment) {}

  /** The location alone does not make an entry ours: Hudi's own entry has the Delta view's. */
  static Standing standing(
      StoredView view, Map<String, String> parameters, @Nullable String location) {
    String format = parameters.getOrDefault(PROVIDER, parameters.getOrDefault(TABLE_TYPE, ""));
    if (!format.equalsIgnoreCase(view.head().format())) {
      return Standing.FOREIGN;
    }
    return view.isIceberg()
        ? view.ofPointer(parameters.get(METADATA_LOCATION), parameters.get(StoredView.TABLE_ID))
        : view.ofDelta(location, parameters);
  }

  /** The entry's parameters after a move. Those that users have added stay. */
  static Map<String, String> parameters(StoredView view, Map<String, String> before) {
    Map<String, String> after = new HashMap<>(before);
    DROPPED_PARAMETERS.forEach(after::remove);
    after.putAll(view.marks());
    after.put("EXTERNAL", "TRUE");
    after.put(TABLE_TYPE, view.head().format());
    if (view.isIceberg()) {
      String previous = after.put(METADATA_LOCATION, view.metadataFile());
      if (previous != null) {
        after.put("previous_metadata_location", previous);
      }
    } else {
      after.put(PROVIDER, "delta");
    }
    return after;
  }

  /**
   * As Iceberg and Spark write them. Neither reads Parquet, so an engine that knows neither table
   * format fails, where it would otherwise return every old version of every row.
   */
  static String inputFormat(StoredView view) {
    return view.isIceberg()
        ? "org.apache.hadoop.mapred.FileInputFormat"
        : "org.apache.hadoop.mapred.SequenceFileInputFormat";
  }

  static String outputFormat(StoredView view) {
    return view.isIceberg()
        ? "org.apache.hadoop.mapred.FileOutputFormat"
        : "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat";
  }

  /**
   * The columns, cut to what the catalog stores: lower-case unique names, one-line comments, and
   * {@code string} for a type that is too long. Engines read the exact schema from the view.
   */
  static List<Column> columns(StoredView view, int maxTypeChars) {
    List<Column> columns = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (NestedField field : view.head().schema().columns()) {
      String name = field.name().toLowerCase(Locale.ROOT);
      String type = ColumnTypes.hive(field.type());
      if (names.add(name)) {
        columns.add(
            new Column(name, type.length() > maxTypeChars ? "string" : type, comment(field)));
      }
    }
    return columns;
  }

  private static @Nullable String comment(NestedField field) {
    if (field.doc() == null) {
      return null;
    }
    // Surrogates go too: a cut could split a pair, and MySQL's utf8 cannot store one.
    String line =
        CharMatcher.javaIsoControl()
            .or(CharMatcher.inRange(Character.MIN_SURROGATE, Character.MAX_SURROGATE))
            .collapseFrom(field.doc(), ' ');
    return Ascii.truncate(line, MAX_COMMENT_CHARS, "...");
  }
}
