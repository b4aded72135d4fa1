package io.lockstep.it;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/**
 * The one Spark context that all tests share, configured by {@code jvm.args}. Hudi and Delta each
 * want to be the session catalog, so each has a session. Tests must not stop them.
 */
public final class Spark {
  private static final String SESSION_CATALOG = "spark.sql.catalog.spark_catalog";
  private static final SparkSession ROOT =
      SparkSession.builder()
          .config(
              "spark.sql.extensions",
              String.join(
                  ",",
                  "org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
                  "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                  "io.delta.sql.DeltaSparkSessionExtension"))
          .config(
              "spark.sql.warehouse.dir",
              Path.of(System.getProperty("java.io.tmpdir"), "lockstep-warehouse").toString())
          .getOrCreate();
  private static final SparkSession WRITER = newWriter();
  private static final SparkSession READER = newReader();

  private Spark() {}

  /** The session for Hudi's datasource and SQL. */
  public static SparkSession writer() {
    return activate(WRITER);
  }

  /** The session for Iceberg's and Delta's readers and SQL. */
  public static SparkSession reader() {
    return activate(READER);
  }

  /** A session like {@link #writer()}, for a test that changes its settings. */
  public static SparkSession newWriter() {
    return newSession("org.apache.spark.sql.hudi.catalog.HoodieCatalog");
  }

  /** A session like {@link #reader()}, for a test that changes its settings. */
  public static SparkSession newReader() {
    return newSession("org.apache.spark.sql.delta.catalog.DeltaCatalog");
  }

  private static SparkSession newSession(String catalogClass) {
    SparkSession session = ROOT.newSession();
    session.conf().set(SESSION_CATALOG, catalogClass);
    return activate(session);
  }

  /** Delta and Hudi take some settings from the thread's active session, not the caller's. */
  private static SparkSession activate(SparkSession session) {
    SparkSession.setActiveSession(session);
    return session;
  }
}
