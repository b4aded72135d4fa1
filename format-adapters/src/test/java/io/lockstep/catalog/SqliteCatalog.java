package io.lockstep.catalog;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** Iceberg's JDBC catalog in a SQLite file, read through Iceberg's own class. */
class SqliteCatalog implements TestCatalog {
  final JdbcCatalog jdbc;
  private final Map<String, String> options;

  SqliteCatalog(Path folder, JdbcCatalog jdbc, String schemaVersion) {
    this.jdbc = jdbc;
    this.options =
        Map.of(
            "uri",
            "jdbc:sqlite:" + folder.resolve("catalog.db"),
            "warehouse",
            folder.toString(),
            "jdbc.busy_timeout",
            "60000",
            "jdbc.schema-version",
            schemaVersion);
    jdbc.setConf(CatalogContract.HADOOP);
    jdbc.initialize("lake", options);
  }

  @Override
  public Map<String, String> address() {
    return options;
  }

  @Override
  public void setDown(boolean down) throws SQLException {
    try (Connection connection = DriverManager.getConnection(options.get("uri"));
        Statement statement = connection.createStatement()) {
      statement.execute(
          down
              ? "ALTER TABLE iceberg_tables RENAME TO away"
              : "ALTER TABLE away RENAME TO iceberg_tables");
    }
  }

  @Override
  public OptionalInt requests() {
    return OptionalInt.empty();
  }

  @Override
  public String metadataFile(TableName name) {
    return ((HasTableOperations) jdbc.loadTable(id(name)))
        .operations()
        .current()
        .metadataFileLocation();
  }

  @Override
  public void registerIceberg(TableName name, String metadataFile) {
    jdbc.registerTable(id(name), metadataFile);
  }

  @Override
  public List<String> columns(TableName name) {
    return jdbc.loadTable(id(name)).schema().columns().stream()
        .map(field -> TestCatalog.column(field.name(), ColumnTypes.hive(field.type()), field.doc()))
        .toList();
  }

  @Override
  public void drop(TableName name) {
    jdbc.dropTable(id(name), false);
  }

  @Override
  public void close() throws Exception {
    jdbc.close();
  }

  private static TableIdentifier id(TableName name) {
    return TableIdentifier.parse(name.toString());
  }
}
