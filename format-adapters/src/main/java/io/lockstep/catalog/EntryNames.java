package io.lockstep.catalog;

import io.lockstep.core.catalog.ViewHead;
import io.lockstep.core.config.ConfigException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** The names of a table's entries in one catalog. */
record EntryNames(CatalogConfig config) {
  static final List<String> KEYS =
      List.of("database", "namespace", "table", "iceberg.table", "delta.table");

  /** The names that Hive, Glue as Athena reads it, and Unity all accept. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z0-9_]{1,255}");

  private static final Pattern HYPHENATED_NAME = Pattern.compile("[a-z0-9_-]{1,255}");

  /** The entry's name. The default has a suffix, since Hudi's own sync takes the bare name. */
  TableName tableName(ViewHead head) {
    String database = Objects.requireNonNullElse(head.sourceDatabase(), "");
    return new TableName(
        chosenDatabase().orElse(database.isBlank() ? "default" : plain(database)),
        chosenTable(head.format()).orElse(plain(head.sourceName() + "_" + head.format())));
  }

  /** The key that names the entry of a format. */
  String tableKey(String format) {
    return config.key(
        config.formats().size() == 1 ? "table" : format.toLowerCase(Locale.ROOT) + ".table");
  }

  private Optional<String> chosenDatabase() {
    return config.get("database").or(() -> config.get("namespace")).map(this::asStored);
  }

  private Optional<String> chosenTable(String format) {
    return config.get(format + ".table").or(() -> config.get("table")).map(this::asStored);
  }

  private String asStored(String identifier) {
    return config.type().isIceberg() ? identifier : identifier.toLowerCase(Locale.ROOT);
  }

  private static String plain(String identifier) {
    return identifier.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
  }

  void check() {
    if (config.get("database").isPresent() && config.get("namespace").isPresent()) {
      throw config.refused(
          "namespace", "it means the same as " + config.key("database") + ". Keep one of them");
    }
    if (config.formats().size() > 1
        && chosenTable(StoredView.ICEBERG).isPresent()
        && chosenTable(StoredView.ICEBERG).equals(chosenTable(StoredView.DELTA))) {
      throw new ConfigException(
          "One name in catalog %s cannot be both Iceberg and Delta. Give %s and %s different names, or choose one format with %s."
              .formatted(
                  config.name(),
                  config.key("iceberg.table"),
                  config.key("delta.table"),
                  config.key("formats")));
    }
    if (config.type().isIceberg()) {
      return;
    }
    boolean hyphens = config.type() != CatalogType.HIVE;
    for (String option : KEYS) {
      Optional<String> chosen = config.get(option).map(this::asStored);
      if (chosen.isPresent()
          && !(hyphens ? HYPHENATED_NAME : PLAIN_NAME).matcher(chosen.get()).matches()) {
        throw config.refused(
            option,
            "'%s' is not a name of at most 255 letters, digits%s and underscores"
                .formatted(chosen.get(), hyphens ? ", hyphens" : ""));
      }
    }
  }
}
