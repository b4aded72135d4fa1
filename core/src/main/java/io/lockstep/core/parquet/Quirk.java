package io.lockstep.core.parquet;

/** Something about a file that can make a reader misread it in place, or fail on it. */
public enum Quirk {
  TWO_LEVEL_LIST("lists in Parquet's old two-level layout", Cures.WRITER_SUPPORT),
  MILLIS("timestamps in milliseconds", "declare them as timestamp-micros"),
  INT96("INT96 timestamps", "have the writer use TIMESTAMP_MICROS"),
  ENUM("enum columns", "declare them as strings"),
  BYTES_DECIMAL("decimals of variable length", "declare them as Avro fixed"),
  WIDENED("a column that has since been widened", Cures.REWRITE),
  RETYPED("a column of another type than the view's", Cures.REWRITE),
  MISLABELLED("timestamps whose label differs from the table's schema", Cures.REWRITE),
  RENAMED("a name that has since changed or gone to another column", Cures.REWRITE),
  FIELD_IDS("names or field IDs that now stand for other columns", Cures.REWRITE),
  PARTITION_VALUE(
      "values that differ from their partition's, such as an empty string in the null partition",
      "write null in place of an empty partition value, and have Hudi URL-encode values with = or %");

  private final String cause;
  private final String cure;

  Quirk(String cause, String cure) {
    this.cause = cause;
    this.cure = cure;
  }

  /** Completes "the files hold". */
  public String cause() {
    return cause;
  }

  public String cure() {
    return cure;
  }

  private static final class Cures {
    static final String REWRITE = "rewrite the older files, for example by clustering";
    static final String WRITER_SUPPORT =
        "set hoodie.lockstep.writer.support=true, and rewrite the older files by clustering";
  }
}
