package io.lockstep.catalog;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** A catalog on this machine, as its own engines and other tools reach it. */
interface TestCatalog extends AutoCloseable {
  /** The options that aim an example in conf/catalogs at this catalog. */
  Map<String, String> address();

  /** While it is down, every request fails. */
  void setDown(boolean down) throws Exception;

  /** How many requests it has had, if it can tell. */
  OptionalInt requests();

  default String metadataFile(TableName name) throws Exception {
    throw new UnsupportedOperationException("holds no Iceberg tables");
  }

  default void registerIceberg(TableName name, String metadataFile) throws Exception {
    throw new UnsupportedOperationException("holds no Iceberg tables");
  }

  /** Fails unless the entry is an external Delta table. */
  default String deltaLocation(TableName name) throws Exception {
    throw new UnsupportedOperationException("holds no Delta tables");
  }

  /** Registers a folder as a table of a provider, such as delta or hudi. */
  default void registerFolder(TableName name, String provider, String location) throws Exception {
    throw new UnsupportedOperationException("holds no Delta tables");
  }

  /** Each listed column as NAME TYPE or NAME TYPE COMMENT, partition keys last. */
  List<String> columns(TableName name) throws Exception;

  void drop(TableName name) throws Exception;

  static String column(String name, String type, String comment) {
    return name + " " + type + (comment == null ? "" : " " + comment);
  }
}
