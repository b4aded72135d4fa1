package io.lockstep.it.views;

import org.apache.spark.sql.SparkSession;

/** Runs statements in a Spark that has Delta, until one fails. */
public final class SqlSession {
  private SqlSession() {}

  public static void main(String[] statements) {
    try (SparkSession spark =
        SparkSession.builder()
            .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.sql.sources.parallelPartitionDiscovery.parallelism", 1)
            .getOrCreate()) {
      for (String statement : statements) {
        spark.sql(statement).collectAsList();
        System.out.println("Ran " + statement);
      }
    }
  }
}
