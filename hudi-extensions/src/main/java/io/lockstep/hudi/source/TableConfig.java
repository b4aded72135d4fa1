package io.lockstep.hudi.source;

import io.lockstep.core.LockstepException;
import io.lockstep.core.config.Values;
import io.lockstep.core.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Properties;

/** A table's hoodie.properties. */
record TableConfig(String basePath, Properties properties) {
  private static final int NEWEST_VERSION = 9;

  /** Reads the properties, and refuses a table that cannot be published. */
  static TableConfig read(Storage storage, String basePath) throws IOException {
    String path = basePath + "/.hoodie/hoodie.properties";
    Properties properties = new Properties();
    // Hudi changes the file by way of a backup, and may finish that between our two looks.
    for (String candidate : List.of(path, path + ".backup", path)) {
      properties.clear();
      properties.load(
          new ByteArrayInputStream(storage.readIfPresent(candidate).orElse(new byte[0])));
      if (properties.containsKey("hoodie.table.name")) {
        return new TableConfig(basePath, properties).validated();
      }
    }
    throw new LockstepException(
        "There is no Hudi table at %s: %s is missing. Give the table's base path."
            .formatted(basePath, path));
  }

  String get(String key) {
    return properties.getProperty(key, "").strip();
  }

  boolean isSet(String key) {
    return Boolean.parseBoolean(get(key));
  }

  int version() {
    return Integer.parseInt(properties.getProperty("hoodie.table.version", "0").strip());
  }

  boolean isMergeOnRead() {
    return get("hoodie.table.type").equals("MERGE_ON_READ");
  }

  boolean hasMetaColumns() {
    return !get("hoodie.populate.meta.fields").equalsIgnoreCase("false");
  }

  boolean hasMetadataTable() {
    return Values.list(get("hoodie.table.metadata.partitions")).contains("files");
  }

  boolean dropsPartitionColumns() {
    return isSet("hoodie.datasource.write.drop.partition.columns");
  }

  /** Without the generator types that may follow a colon. */
  List<String> partitionFields() {
    return Values.list(get("hoodie.table.partition.fields")).stream()
        .map(field -> field.replaceFirst(":.*", ""))
        .toList();
  }

  String createSchema() {
    return get("hoodie.table.create.schema");
  }

  String timelinePath() {
    return basePath
        + "/.hoodie"
        + (version() >= 8 ? "/" + properties.getProperty("hoodie.timeline.path", "timeline") : "");
  }

  ZoneId timelineZone() {
    return get("hoodie.table.timeline.timezone").equalsIgnoreCase("UTC")
        ? ZoneOffset.UTC
        : ZoneId.systemDefault();
  }

  static LockstepException notParquet(String what) {
    return new LockstepException(
        "Cannot publish %s: Iceberg and Delta readers need Parquet base files. Rewrite the table with hoodie.table.base.file.format=PARQUET."
            .formatted(what));
  }

  private TableConfig validated() {
    String format = get("hoodie.table.base.file.format");
    if (!format.isEmpty() && !format.equalsIgnoreCase("PARQUET")) {
      throw notParquet("a table of " + format + " files");
    }
    if (version() > NEWEST_VERSION) {
      throw new LockstepException(
          "Cannot publish a table of version %d: this release knows versions up to %d. Upgrade Lockstep."
              .formatted(version(), NEWEST_VERSION));
    }
    if (!get("hoodie.bootstrap.base.path").isEmpty()) {
      throw new LockstepException(
          "Cannot publish a bootstrap table: its rows are split between two sets of files. Copy it into an ordinary Hudi table.");
    }
    String tableFormat = get("hoodie.table.format");
    if (!tableFormat.isEmpty() && !tableFormat.equalsIgnoreCase("native")) {
      throw new LockstepException(
          "Cannot publish a table whose hoodie.table.format is %s: its timeline is not Hudi's own. Use the native format."
              .formatted(tableFormat));
    }
    return this;
  }
}
