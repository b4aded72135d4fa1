package io.lockstep.catalog;

/**
 * The name of an entry.
 *
 * @param database the database, schema or namespace; dots part the levels of an Iceberg namespace
 */
record TableName(String database, String table) {
  @Override
  public String toString() {
    return database + "." + table;
  }
}
