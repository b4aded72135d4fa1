package io.lockstep.catalog;

import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** A user's catalog class. Like Iceberg's Hive and Glue classes, it cleans up after a failure. */
public final class LakeCatalog extends JdbcCatalog {
  static final String REFUSED_TABLE = "refused";

  @Override
  public Table registerTable(TableIdentifier identifier, String metadataFile) {
    if (identifier.name().equals(REFUSED_TABLE)) {
      newTableOps(identifier).io().deleteFile(metadataFile);
      throw new IllegalStateException("Registration refused");
    }
    return super.registerTable(identifier, metadataFile);
  }
}
