package io.lockstep.it;

import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import scala.collection.JavaConverters;

/** Rows as text that is equal whenever their values are, whichever reader gave them. */
public final class Rows {
  private Rows() {}

  /**
   * The sorted rows, each like <code>{id=1, name="a"}</code>: columns in lower case and in
   * alphabetical order, without Hudi's meta columns.
   */
  public static List<String> of(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(Rows::text).sorted().toList();
  }

  private static String text(Object value) {
    if (value instanceof Row row) {
      Map<String, String> fields = new TreeMap<>();
      String[] names = row.schema().fieldNames();
      for (int i = 0; i < names.length; i++) {
        if (!names[i].startsWith("_hoodie_")) {
          fields.put(names[i].toLowerCase(Locale.ROOT), text(row.get(i)));
        }
      }
      return fields.toString();
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      return JavaConverters.mapAsJavaMap(map).entrySet().stream()
          .map(entry -> text(entry.getKey()) + ": " + text(entry.getValue()))
          .sorted()
          .collect(Collectors.joining(", ", "{", "}"));
    }
    if (value instanceof scala.collection.Seq<?> items) {
      return JavaConverters.seqAsJavaList(items).stream().map(Rows::text).toList().toString();
    }
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return value instanceof String string ? '"' + string + '"' : String.valueOf(value);
  }
}
