package io.lockstep.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.sync.common.HoodieSyncTool;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A Hudi table that the shared Spark writes, and its views. By default the record key is {@code
 * id}, there are no partitions, Hudi's metadata table is off, Lockstep is on and a failed sync
 * fails the write.
 *
 * <pre>{@code
 * HudiTable.at(folder)
 *     .partitionedBy("city")
 *     .upsert("SELECT 1 AS id, 'Oslo' AS city")
 *     .assertViewsMatch("city = 'Oslo'");
 * }</pre>
 */
public final class HudiTable {
  public static final String INIT_CALLBACKS = "hoodie.client.init.callback.classes";
  public static final String INIT_CALLBACK = "io.lockstep.hudi.LockstepInitCallback";
  public static final String SYNC_TOOL = "io.lockstep.hudi.LockstepSyncTool";
  private static final String SCHEMA_ON_READ = "hoodie.schema.on.read.enable";

  private final String basePath;
  private final Map<String, String> options = new LinkedHashMap<>();

  private HudiTable(String basePath) {
    this.basePath = basePath;
    options.put("hoodie.table.name", "t");
    options.put("hoodie.datasource.write.recordkey.field", "id");
    options.put("hoodie.datasource.hive_sync.database", "default");
    options.put("hoodie.embed.timeline.server", "false");
    options.put("hoodie.write.markers.type", "DIRECT");
    options.put("hoodie.metadata.enable", "false");
    options.put("hoodie.lockstep.on.failure", "fail");
    withPlugin();
  }

  public static HudiTable at(Path folder) {
    return new HudiTable(folder.toString());
  }

  public static HudiTable at(String basePath) {
    return new HudiTable(basePath);
  }

  public String basePath() {
    return basePath;
  }

  /** A copy of the write options. */
  public Map<String, String> options() {
    return new LinkedHashMap<>(options);
  }

  /** Sets a write option from here on. */
  public HudiTable option(String key, Object value) {
    options.put(key, value.toString());
    return this;
  }

  public HudiTable options(Map<String, String> more) {
    options.putAll(more);
    return this;
  }

  public HudiTable without(String key) {
    options.remove(key);
    return this;
  }

  public HudiTable withPlugin() {
    return option(INIT_CALLBACKS, INIT_CALLBACK);
  }

  public HudiTable withoutPlugin() {
    return without(INIT_CALLBACKS);
  }

  public HudiTable partitionedBy(String fields) {
    return option("hoodie.datasource.write.partitionpath.field", fields);
  }

  public HudiTable orderedBy(String field) {
    return option("hoodie.datasource.write.precombine.field", field);
  }

  public HudiTable mergeOnRead() {
    return option("hoodie.datasource.write.table.type", "MERGE_ON_READ");
  }

  /** With the metadata table on, and only two or three commits on the active timeline. */
  public HudiTable archivingSoon() {
    return option("hoodie.metadata.enable", true)
        .option("hoodie.metadata.index.column.stats.enable", false)
        .option("hoodie.metadata.compact.max.delta.commits", 2)
        .option("hoodie.cleaner.commits.retained", 1)
        .option("hoodie.keep.min.commits", 2)
        .option("hoodie.keep.max.commits", 3);
  }

  public HudiTable upsert(String query) {
    return write("upsert", query);
  }

  /** Writes a query's rows with a datasource operation, such as {@code bulk_insert}. */
  public HudiTable write(String operation, String query) {
    return write(operation, Spark.writer().sql(query));
  }

  public HudiTable write(String operation, Dataset<Row> rows) {
    rows.write()
        .format("hudi")
        .options(options)
        .option("hoodie.datasource.write.operation", operation)
        .mode("append")
        .save(basePath);
    return this;
  }

  /** Runs Hudi SQL, in which <code>{path}</code> is the base path. Write options do not apply. */
  public HudiTable sql(String statement) {
    Spark.writer().sql(statement.replace("{path}", basePath)).collectAsList();
    return this;
  }

  /** Calls the sync tool directly, which throws what went wrong. */
  public HudiTable sync() {
    Properties properties = new Properties();
    properties.putAll(options);
    properties.setProperty("hoodie.datasource.meta.sync.base.path", basePath);
    try {
      Class.forName(SYNC_TOOL)
          .asSubclass(HoodieSyncTool.class)
          .getConstructor(Properties.class, Configuration.class)
          .newInstance(properties, Spark.writer().sparkContext().hadoopConfiguration())
          .syncHoodieTable();
    } catch (InvocationTargetException e) {
      throw new IllegalStateException("The sync tool did not start", e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The bundle is not built: run mvn package", e);
    }
    return this;
  }

  /** Hudi's snapshot query. */
  public Dataset<Row> hudi() {
    return Spark.writer()
        .read()
        .format("hudi")
        .option(SCHEMA_ON_READ, options.getOrDefault(SCHEMA_ON_READ, "false"))
        .load(basePath);
  }

  public Dataset<Row> iceberg() {
    return Spark.reader().read().format("iceberg").load(basePath);
  }

  /** One of the Iceberg view's metadata tables, such as {@code snapshots} or {@code files}. */
  public Dataset<Row> iceberg(String metadataTable) {
    return Spark.reader().read().format("iceberg").load(basePath + "#" + metadataTable);
  }

  public Dataset<Row> delta() {
    return Spark.reader().read().format("delta").load(basePath);
  }

  public Dataset<Row> deltaHistory() {
    return Spark.reader().sql("DESCRIBE HISTORY delta.`" + basePath + "`");
  }

  /** Asserts that both views return Hudi's rows, whole and under each filter. */
  public HudiTable assertViewsMatch(String... filters) {
    Dataset<Row> hudi = hudi();
    Dataset<Row> iceberg = iceberg();
    Dataset<Row> delta = delta();
    assertSame(hudi, iceberg, delta, "whole");
    if (filters.length > 0) {
      // Hudi's own pruning is kept out of the expected rows.
      Dataset<Row> all = Spark.writer().createDataFrame(hudi.collectAsList(), hudi.schema());
      for (String filter : filters) {
        assertSame(all.where(filter), iceberg.where(filter), delta.where(filter), filter);
      }
    }
    return this;
  }

  private static void assertSame(
      Dataset<Row> hudi, Dataset<Row> iceberg, Dataset<Row> delta, String scope) {
    List<String> expected = Rows.of(hudi);
    assertThat(Rows.of(iceberg)).as("Iceberg's rows (%s)", scope).isEqualTo(expected);
    assertThat(Rows.of(delta)).as("Delta's rows (%s)", scope).isEqualTo(expected);
  }
}
