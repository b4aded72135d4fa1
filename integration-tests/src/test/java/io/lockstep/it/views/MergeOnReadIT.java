package io.lockstep.it.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Rows;
import io.lockstep.it.Spark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views of tables whose newest rows are in log files. */
class MergeOnReadIT {
  private static final String READ_OPTIMIZED = "hoodie.lockstep.read.optimized.formats";

  @TempDir Path folder;

  @Test
  void viewsStayFreshWithoutPilingUpFiles() {
    HudiTable table =
        table()
            .option("hoodie.lockstep.reader.grace.minutes", 0)
            .option("hoodie.lockstep.target.metadata.retention.hr", 0);
    table.upsert(rows(0, 20, 1));
    assertThat(deltaReaderVersion(table)).isEqualTo(1);

    table
        .upsert(rows(5, 10, 3))
        .upsert(rows(8, 12, 2))
        .upsert(rows(15, 17, 0))
        .write("delete", rows(0, 7, 9));

    table.assertViewsMatch("version = 3");
    assertThat(table.iceberg("data_files").count()).isEqualTo(2);
    assertThat(table.iceberg("delete_files").count()).isEqualTo(1);
    assertThat(table.delta().inputFiles()).hasSize(2);
    assertThat(deltaReaderVersion(table)).isEqualTo(3);

    table
        .option("hoodie.compact.inline", true)
        .option("hoodie.compact.inline.max.delta.commits", 1)
        .upsert(rows(10, 11, 9));

    table.assertViewsMatch();
    assertThat(Rows.of(table.iceberg("snapshots").select("operation")))
        .containsExactly("{operation=\"replace\"}");
    assertThat(TableFiles.of(table).all())
        .noneMatch(file -> file.toString().matches(".*(-log\\.parquet|-deletes\\.parquet|\\.bin)"));
  }

  @Test
  void eachViewSwitchesToReadOptimizedAndBack() {
    HudiTable table = table().upsert(rows(0, 4, 1)).upsert(rows(0, 2, 2));
    List<String> baseRows = Rows.of(Spark.writer().sql(rows(0, 4, 1)));

    table.option(READ_OPTIMIZED, "delta").sync();
    assertThat(Rows.of(table.delta())).isEqualTo(baseRows);
    assertThat(Rows.of(table.iceberg())).isEqualTo(Rows.of(table.hudi()));

    table.option(READ_OPTIMIZED, "Iceberg").upsert(rows(1, 3, 3));
    assertThat(Rows.of(table.iceberg())).isEqualTo(baseRows);
    assertThat(Rows.of(table.delta())).isEqualTo(Rows.of(table.hudi()));

    table.option(READ_OPTIMIZED, "none").sync().assertViewsMatch();
  }

  @Test
  void versionThreeMarksRowsWithVectors() {
    HudiTable table = table().upsert(rows(0, 6, 1)).upsert(rows(0, 2, 2));

    table
        .option("hoodie.lockstep.iceberg.format.version", 3)
        .upsert(rows(1, 3, 3))
        .upsert(rows(4, 5, 4))
        .assertViewsMatch("version = 1");

    assertThat(Rows.of(table.iceberg("delete_files").select("file_format")))
        .containsExactly("{file_format=\"PUFFIN\"}");
    assertThatThrownBy(table.option("hoodie.lockstep.iceberg.format.version", 2)::sync)
        .hasMessageContaining("cannot go back");
  }

  @Test
  void aUsersPayloadMergesOrElseNothingWrongIsPublished() throws IOException {
    HudiTable table =
        table().option("hoodie.datasource.write.payload.class", SummingPayload.class.getName());
    table.upsert(rows(0, 3, 1)).upsert(rows(0, 2, 5)).assertViewsMatch();
    List<String> published = Rows.of(table.iceberg());
    assertThat(published).contains("{id=0, version=6}");

    table.withoutPlugin().upsert(rows(2, 3, 7));
    Path properties = folder.resolve(".hoodie/hoodie.properties");
    Files.writeString(
        properties,
        Files.readString(properties)
            .replace(SummingPayload.class.getName(), "com.example.Missing"));
    Files.deleteIfExists(folder.resolve(".hoodie/.hoodie.properties.crc"));

    assertThatThrownBy(table::sync).hasMessageContainingAll("com.example.Missing", READ_OPTIMIZED);
    assertThat(Rows.of(table.iceberg())).isEqualTo(published);
    assertThat(Rows.of(table.delta())).isEqualTo(published);
  }

  @Test
  void aPayloadThatChangesItsArgumentCountsAsItDoesInHudi() {
    table()
        .option("hoodie.datasource.write.payload.class", InPlacePayload.class.getName())
        .upsert(rows(0, 3, 1))
        .upsert(rows(0, 2, 5))
        .assertViewsMatch();
  }

  @Test
  void aCompactionThatRunsAfterAnOverwriteBringsNoRowBack() {
    HudiTable table = table().upsert(rows(0, 5, 1));
    table
        .option("hoodie.compact.schedule.inline", true)
        .option("hoodie.compact.inline.max.delta.commits", 1)
        .upsert(rows(0, 2, 2));
    table.without("hoodie.compact.schedule.inline").write("insert_overwrite", rows(10, 12, 3));

    table.sql(
        "CALL run_compaction(op => 'run', path => '{path}', options => 'hoodie.metadata.enable=false,hoodie.embed.timeline.server=false')");

    assertThat(table.sync().assertViewsMatch().hudi().count()).isEqualTo(2);
    assertThat(Rows.of(table.iceberg("snapshots").select("operation")))
        .contains("{operation=\"replace\"}");
  }

  @Test
  void aGroupWhoseIdComesBackAfterADropIsReadAsHudiReadsIt() {
    HudiTable table =
        table()
            .partitionedBy("version")
            .option("hoodie.write.concurrency.mode", "NON_BLOCKING_CONCURRENCY_CONTROL")
            .option(
                "hoodie.write.lock.provider",
                "org.apache.hudi.client.transaction.lock.InProcessLockProvider")
            .option("hoodie.table.type", "MERGE_ON_READ")
            .option("hoodie.index.type", "BUCKET")
            .option("hoodie.bucket.index.num.buckets", 1)
            .upsert(rows(0, 3, 1))
            .upsert(rows(5, 6, 2));

    table.write("delete_partition", rows(0, 1, 1)).upsert(rows(3, 4, 1)).assertViewsMatch();
  }

  @Test
  void aFailedTasksBaseFileIsNeverMergedWith() throws IOException {
    HudiTable table =
        table()
            .archivingSoon()
            .option("hoodie.compact.inline.max.delta.commits", 1)
            .upsert(rows(0, 4, 1));
    TableFiles.of(table).leaveTwin("");

    for (int version = 2; version < 7; version++) {
      table.upsert(rows(0, 2, version));
    }

    assertThat(folder.resolve(".hoodie/timeline/history")).isNotEmptyDirectory();
    table.assertViewsMatch();
  }

  @Test
  void aRetractedRowStaysGoneBehindALogOfNothingButDeletes() throws IOException {
    HudiTable table = HudiTable.at(folder).mergeOnRead().withoutPlugin();
    AvroWriter writer = new AvroWriter(table, "MERGE_ON_READ");
    String fields = "{'name': 'n', 'type': 'int'}";
    writer.upsert(fields, "{'id': 1, 'n': 1}", "{'id': 2, 'n': 2}", "{'id': 3, 'n': 3}");
    writer.retract(fields, "{'id': 1, 'n': 1}");

    table.write("delete", "SELECT 2 id, 2 n").sync().assertViewsMatch();

    assertThat(Rows.of(table.iceberg())).containsExactly("{id=3, n=3}");
  }

  @Test
  void everyBaseRowOfAKeyChanges() {
    HudiTable table =
        table()
            .write(
                "bulk_insert",
                Spark.writer().sql("SELECT id % 3 id, 1 version FROM range(6)").coalesce(1));

    table.upsert(rows(1, 2, 2)).write("delete", rows(2, 3, 2)).assertViewsMatch();
  }

  @Test
  void decimalOrderingValuesCompareAsNumbers() {
    String query =
        "SELECT id, CAST(%s AS DECIMAL(9, 2)) version, %s _hoodie_is_deleted FROM range(%d, %d)";
    HudiTable table = table().upsert(query.formatted("1", false, 0, 4));

    table
        .upsert(query.formatted("id * 4 - 2", false, 0, 2))
        .upsert(query.formatted("id * 4 - 9", true, 2, 4))
        .assertViewsMatch();
  }

  @Test
  void changesThatOutgrowMemorySpillToDisk(@TempDir Path spill) {
    String query =
        "SELECT id, CAST(%s AS DECIMAL(9, 2)) version, array(named_struct('at', timestamp_seconds(id))) seen, %s _hoodie_is_deleted FROM range(%d, %d)";
    HudiTable table = table().upsert(query.formatted("5", false, 0, 400));
    table
        .withoutPlugin()
        .upsert(query.formatted("id % 10", false, 0, 300))
        .upsert(query.formatted("id % 12", false, 100, 400))
        .upsert(query.formatted("id % 14", true, 50, 350));

    table
        .option("hoodie.memory.merge.max.size", 2_000)
        .option("hoodie.memory.spillable.map.path", spill)
        .sync()
        .assertViewsMatch();

    assertThat(spill).isEmptyDirectory();
  }

  @Test
  void mapsInLogsListTheirKeysAsHudiDoes() {
    String query = "SELECT 1 id, %d version, map('map_struct1', 1, 'map_struct2', 2) tags";
    HudiTable table = table().upsert(query.formatted(1)).upsert(query.formatted(2));

    assertThat(Rows.of(table.delta().selectExpr("map_keys(tags)")))
        .isEqualTo(Rows.of(table.hudi().selectExpr("map_keys(tags)")));
  }

  @Test
  void partialUpdatesKeepTheOtherColumns() {
    HudiTable table = HudiTable.at(folder);
    table.sql(
        """
        CREATE TABLE partial (id INT, version INT, name STRING, price DECIMAL(9, 2)) USING hudi LOCATION '{path}'
        TBLPROPERTIES (type = 'mor', primaryKey = 'id', preCombineField = 'version', hoodie.metadata.enable = 'false', hoodie.embed.timeline.server = 'false')
        """);
    table.sql("INSERT INTO partial VALUES (1, 5, 'one', 1), (2, 5, 'two', 2), (3, 5, 'three', 3)");
    String merge =
        "MERGE INTO partial t USING (SELECT * FROM VALUES %s v(id, version)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET version = s.version, %s";
    table
        .sql(merge.formatted("(1, 6), (2, 4)", "price = 9.5"))
        .sql(merge.formatted("(1, 7)", "name = 'uno'"))
        .sql("DROP TABLE partial");

    table.sync().assertViewsMatch();
    assertThat(Rows.of(table.delta())).contains("{id=1, name=\"uno\", price=9.50, version=7}");
  }

  private HudiTable table() {
    return HudiTable.at(folder)
        .mergeOnRead()
        .orderedBy("version")
        .option("hoodie.compact.inline", false)
        .option("hoodie.parquet.small.file.limit", 0);
  }

  private static int deltaReaderVersion(HudiTable table) {
    return Spark.reader()
        .sql("DESCRIBE DETAIL delta.`" + table.basePath() + "`")
        .first()
        .<Integer>getAs("minReaderVersion");
  }

  private static String rows(int from, int to, int version) {
    return "SELECT id, %d version FROM range(%d, %d)".formatted(version, from, to);
  }
}
