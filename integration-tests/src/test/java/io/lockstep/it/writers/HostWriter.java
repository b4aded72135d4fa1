package io.lockstep.it.writers;

import io.lockstep.it.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.spark.sql.SparkSession;

/**
 * The writer of {@link HudiVersionsIT}. Beside each table it leaves the rows that this version of
 * Hudi reads from it.
 */
public final class HostWriter {
  static final String NESTED =
      """
      SELECT id, CAST(%s AS BIGINT) AS ts, city,
        array(id, nullif(7, id + 10)) AS numbers,
        array(named_struct('name', city, 'codes', array('a', 'b'))) AS stops,
        array(array(id), array(2, 3)) AS grid,
        map('k', array(CAST(id AS DOUBLE))) AS lookup,
        named_struct('only', array(named_struct('one', id, 'two', 2))) AS wrapped
      FROM VALUES %s AS trips(id, city)""";

  private static final int TABLE_VERSION_OF_HUDI_1_1 = 9;

  private final SparkSession spark = SparkSession.builder().getOrCreate();
  private final Map<String, String> options = new HashMap<>();

  private HostWriter() {
    options.put("hoodie.table.name", "trips");
    options.put("hoodie.datasource.write.recordkey.field", "id");
    options.put("hoodie.datasource.write.partitionpath.field", "city");
    options.put("hoodie.datasource.write.precombine.field", "ts");
    options.put("hoodie.embed.timeline.server", "false");
    options.put("hoodie.write.markers.type", "DIRECT");
    options.put("hoodie.lockstep.on.failure", "fail");
  }

  public static void main(String[] arguments) throws IOException {
    new HostWriter().upsertWithTheSyncTool(Path.of(arguments[0], "plain"));
    new HostWriter().switchWriterSupportOn(Path.of(arguments[0], "mixed"));
    new HostWriter().clusterOldAndNewFiles(Path.of(arguments[0], "clustered"));
    System.exit(0);
  }

  private void upsertWithTheSyncTool(Path table) throws IOException {
    options.put("hoodie.datasource.meta.sync.enable", "true");
    options.put("hoodie.meta.sync.client.tool.class", "io.lockstep.hudi.LockstepSyncTool");
    options.put("hoodie.datasource.hive_sync.database", "default");
    write(
        table,
        "upsert",
        "SELECT id, 1L ts, nullif(city, '?') city FROM VALUES (1, 'Oslo'), (2, 'Lima'), (3, ''), (4, 'a=b') v(id, city)");
    options.put("hoodie.metrics.on", "true");
    options.put("hoodie.metrics.reporter.type", "CONSOLE");
    write(table, "upsert", "SELECT 1 id, 2L ts, nullif('Oslo', '?') city");
    saveRows(table);
  }

  private void switchWriterSupportOn(Path table) throws IOException {
    options.put("hoodie.client.init.callback.classes", "io.lockstep.hudi.LockstepInitCallback");
    options.put("hoodie.metadata.enable", "false");
    upsert(
        table, 1, "(1, 'Oslo'), (2, 'Oslo'), (3, 'Lima'), (4, 'Lima'), (5, 'Kyiv'), (6, 'Kyiv')");

    options.put("hoodie.lockstep.writer.support", "true");
    upsert(table, 2, "(1, 'Oslo'), (7, 'Pune')");
    // One commit that rewrites both a new file and an old one.
    upsert(table, 3, "(2, 'Oslo'), (3, 'Lima')");
    if (HoodieTableVersion.current().versionCode() >= TABLE_VERSION_OF_HUDI_1_1) {
      options.put(
          "hoodie.parquet.spark.row.write.support.class",
          "io.lockstep.hudi.LockstepRowWriteSupport");
    }
    write(table, "bulk_insert", NESTED.formatted(4, "(8, 'Rome'), (9, 'Rome'), (10, 'Apia')"));
    upsert(table, 5, "(8, 'Rome')");
    saveRows(table);
  }

  private void clusterOldAndNewFiles(Path table) throws IOException {
    options.put("hoodie.client.init.callback.classes", "io.lockstep.hudi.LockstepInitCallback");
    options.put("hoodie.metadata.enable", "false");
    options.put("hoodie.parquet.small.file.limit", "0");
    upsert(table, 1, "(1, 'Oslo')");

    options.put("hoodie.lockstep.writer.support", "true");
    options.put("hoodie.clustering.inline", "true");
    options.put("hoodie.clustering.inline.max.commits", "1");
    upsert(table, 1, "(2, 'Oslo')");
    saveRows(table);
  }

  private void upsert(Path table, int ts, String trips) {
    write(table, "upsert", NESTED.formatted(ts, trips));
  }

  private void write(Path table, String operation, String query) {
    spark
        .sql(query)
        .write()
        .format("hudi")
        .options(options)
        .option("hoodie.datasource.write.operation", operation)
        .mode("append")
        .save(table.toString());
  }

  private void saveRows(Path table) throws IOException {
    Files.write(
        Path.of(table + ".rows"), Rows.of(spark.read().format("hudi").load(table.toString())));
  }
}
