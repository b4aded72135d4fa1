package io.lockstep.catalog;

import io.lockstep.core.LockstepException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;

/**
 * Iceberg's JDBC catalog. {@link JdbcCatalog} makes the tables and namespaces, but can move a
 * pointer only to a file that it wrote itself, so the entry's row is written here. The statements
 * fit both versions of its schema.
 */
final class JdbcClient implements CatalogClient {
  private static final String ROW = "catalog_name = ? AND table_namespace = ? AND table_name = ?";
  private static final String SELECT = "SELECT metadata_location FROM iceberg_tables WHERE " + ROW;
  private static final String INSERT =
      "INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location)"
          + " VALUES (?, ?, ?, ?)";
  private static final String UPDATE =
      "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = ? WHERE "
          + ROW
          + " AND metadata_location = ?";
  private static final int TIMEOUT_SECONDS = 60;

  private final JdbcCatalog catalog;
  private final JdbcClientPool pool;

  private JdbcClient(JdbcCatalog catalog, JdbcClientPool pool) {
    this.catalog = catalog;
    this.pool = pool;
  }

  static CatalogClient connect(CatalogConfig config, Configuration hadoop) {
    String uri = config.require("uri");
    requireDriver(uri, config);
    Map<String, String> options = config.clientOptions();
    JdbcClientPool pool = new JdbcClientPool(uri, Map.copyOf(options));
    // The catalog logs its URI, which may hold a password, and
    // demands a warehouse that it never uses.
    options.put(CatalogProperties.URI, config.key("uri"));
    options.putIfAbsent(CatalogProperties.WAREHOUSE_LOCATION, "unused");
    JdbcCatalog catalog =
        new JdbcCatalog(unused -> KeepingFileIO.over(hadoop), unused -> pool, true);
    try {
      catalog.initialize(config.icebergName(), options);
    } catch (RuntimeException e) {
      pool.close();
      throw e;
    }
    return new JdbcClient(catalog, pool);
  }

  @Override
  public Optional<Entry> find(TableName name, StoredView view) throws IOException {
    return pointer(name)
        .map(file -> new Entry(view.ofPointer(file, null), () -> move(name, file, view)));
  }

  @Override
  public void create(TableName name, StoredView view) throws IOException {
    IcebergClient.createNamespaceIfMissing(catalog, name);
    List<String> row = List.of(catalog.name(), name.database(), name.table(), view.metadataFile());
    try {
      run(INSERT, row, PreparedStatement::executeUpdate);
    } catch (IOException e) {
      // Drivers do not agree on how they report a duplicate key.
      if (pointer(name).isPresent()) {
        throw new CommitFailedException(e, "%s was created by another writer", name);
      }
      throw e;
    }
  }

  @Override
  public void close() {
    catalog.close();
  }

  private void move(TableName name, String from, StoredView view) throws IOException {
    List<String> values =
        List.of(view.metadataFile(), from, catalog.name(), name.database(), name.table(), from);
    if (run(UPDATE, values, PreparedStatement::executeUpdate) == 0) {
      throw new CommitFailedException("%s was changed by another writer", name);
    }
  }

  private Optional<String> pointer(TableName name) throws IOException {
    return run(
        SELECT,
        List.of(catalog.name(), name.database(), name.table()),
        statement -> {
          try (ResultSet row = statement.executeQuery()) {
            return row.next() ? Optional.ofNullable(row.getString(1)) : Optional.empty();
          }
        });
  }

  private <T> T run(String sql, List<String> values, Execution<T> execution) throws IOException {
    try {
      return pool.run(
          connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
              statement.setQueryTimeout(TIMEOUT_SECONDS);
              for (int i = 0; i < values.size(); i++) {
                statement.setString(i + 1, values.get(i));
              }
              return execution.of(statement);
            }
          });
    } catch (SQLException e) {
      throw new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for the database");
    }
  }

  private static void requireDriver(String uri, CatalogConfig config) {
    // DriverManager looks for drivers once, perhaps before Spark
    // added its --jars. Loading registers.
    ServiceLoader.load(Driver.class, JdbcClient.class.getClassLoader()).forEach(driver -> {});
    try {
      DriverManager.getDriver(uri);
    } catch (SQLException e) {
      throw new LockstepException(
          "no JDBC driver on the class path accepts %s. Add the database's driver, such as org.postgresql:postgresql, com.mysql:mysql-connector-j or org.xerial:sqlite-jdbc."
              .formatted(config.key("uri")),
          e);
    }
  }

  private interface Execution<T> {
    T of(PreparedStatement statement) throws SQLException;
  }
}
