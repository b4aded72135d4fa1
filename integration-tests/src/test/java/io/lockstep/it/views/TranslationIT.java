package io.lockstep.it.views;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Rows;
import io.lockstep.it.Spark;
import io.lockstep.it.cli.Lockstep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each kind of Hudi commit becomes. */
class TranslationIT {
  @TempDir Path folder;

  @Test
  void eachCommitIsOneVersionOfTheRightKind() throws Exception {
    HudiTable table =
        HudiTable.at(folder.resolve("t"))
            .partitionedBy("part")
            .option("hoodie.parquet.small.file.limit", 0)
            .write("insert", rows(0, 6));
    table
        .option("hoodie.clustering.inline", true)
        .option("hoodie.clustering.inline.max.commits", 2)
        .write("insert", rows(6, 12));
    table.without("hoodie.clustering.inline").write("bulk_insert", rows(12, 14));

    assertThat(streamed(table))
        .as("a streaming reader sees each row once")
        .isEqualTo(Rows.of(table.hudi()));
    List<Long> snapshots =
        table
            .iceberg("snapshots")
            .orderBy("committed_at")
            .select("snapshot_id")
            .as(Encoders.LONG())
            .collectAsList();
    Dataset<Row> appended =
        Spark.reader()
            .read()
            .format("iceberg")
            .option("start-snapshot-id", snapshots.get(0))
            .load(table.basePath());
    assertThat(Rows.of(appended)).isEqualTo(Rows.of(table.hudi().where("id >= 6")));

    table
        .withoutPlugin()
        .upsert(rows(0, 1))
        .write("insert_overwrite", rows(20, 21))
        .write("delete", rows(0, 0));
    table
        .withPlugin()
        .option("hoodie.datasource.write.partitions.to.delete", "p1")
        .write("delete_partition", rows(1, 2));
    table.assertViewsMatch("part = 'p0'");

    Dataset<Row> history = table.iceberg("snapshots").orderBy("committed_at");
    assertThat(texts(history.select("operation")))
        .containsExactly(
            "append", "append", "replace", "append", "overwrite", "overwrite", "append", "delete");
    List<String> instants =
        TableFiles.of(table)
            .all()
            .map(file -> file.getFileName().toString())
            .filter(name -> name.matches("\\d+_\\d+\\.(replace)?commit"))
            .map(name -> name.substring(0, name.indexOf('_')))
            .sorted()
            .toList();
    assertThat(texts(history.selectExpr("summary['lockstep.commit']"))).isEqualTo(instants);
    assertThat(
            texts(
                table
                    .deltaHistory()
                    .orderBy("version")
                    .selectExpr("operationParameters['lockstep.commit']")))
        .isEqualTo(instants);

    Timestamp second = history.select("committed_at").collectAsList().get(1).getTimestamp(0);
    assertThat(
            Spark.reader()
                .read()
                .format("delta")
                .option("timestampAsOf", second.toInstant().toString())
                .load(table.basePath())
                .count())
        .isEqualTo(12);
    assertThat(
            Spark.reader()
                .read()
                .format("iceberg")
                .option("as-of-timestamp", second.getTime())
                .load(table.basePath())
                .count())
        .isEqualTo(12);
  }

  @Test
  void aFirstSyncLeavesOutWhatFailedTasksLeftLongAgo() throws IOException {
    HudiTable table =
        HudiTable.at(folder)
            .withoutPlugin()
            .partitionedBy("part")
            .archivingSoon()
            .write("bulk_insert", rows(0, 4));
    Path file = TableFiles.of(table).leaveTwin("p0");
    Files.copy(file, file.resolveSibling("orphan-" + file.getFileName()));
    for (int id = 4; id < 9; id++) {
      table.write("bulk_insert", rows(id, id + 1));
    }
    assertThat(folder.resolve(".hoodie/timeline/history")).isNotEmptyDirectory();

    assertThat(table.sync().assertViewsMatch().hudi().count()).isEqualTo(9);
    assertThat(Lockstep.run("verify", "--rows", "--json", folder).assertSucceeded().output())
        .hasLineCount(1);
  }

  @Test
  void filtersOpenFewerFiles() {
    HudiTable table =
        HudiTable.at(folder)
            .partitionedBy("part")
            .write(
                "bulk_insert",
                "SELECT id, concat('p', id div 10) part, id * 2 amount FROM range(40)");

    for (String filter : List.of("part = 'p1'", "amount > 70")) {
      assertThat(filesOpened(table.iceberg().where(filter))).as(filter).isEqualTo(1);
      assertThat(filesOpened(table.delta().where(filter))).as(filter).isEqualTo(1);
    }
    assertThat(filesOpened(table.iceberg())).isEqualTo(4);
    assertThat(filesOpened(table.delta())).isEqualTo(4);
    assertThat(TableFiles.of(table).own("iceberg")).isEmpty();
    assertThat(TableFiles.of(table).own("delta")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aValueThatLooksLikeAFoldersNameIsReadAsHudiReadsIt(boolean hiveStyle) {
    HudiTable.at(folder)
        .partitionedBy("part")
        .option("hoodie.datasource.write.hive_style_partitioning", hiveStyle)
        .write(
            "insert",
            "SELECT * FROM VALUES (1, 'part=1'), (2, 'a%20b'), (3, 'x=y=z'), (4, '50%'), (5, 'p/q=%20') v(id, part)")
        .assertViewsMatch("part = 'a b'");
  }

  @Test
  void aTimestampPartitionHasItsFoldersPrecision() {
    HudiTable table = HudiTable.at(folder);
    table
        .sql(
            """
        CREATE TABLE moments (id INT, at TIMESTAMP) USING hudi PARTITIONED BY (at) LOCATION '{path}'
        TBLPROPERTIES (primaryKey = 'id', hoodie.metadata.enable = 'false', hoodie.embed.timeline.server = 'false')
        """)
        .sql(
            "INSERT INTO moments VALUES (1, TIMESTAMP '2024-01-05 18:00:00.789'), (2, TIMESTAMP '2024-01-06 07:30:00')")
        .sql("DROP TABLE moments");

    table.sync().assertViewsMatch("at = TIMESTAMP '2024-01-05 18:00:00'");
  }

  @Test
  void metaColumnsCanBeHiddenAndNamesLowerCased() {
    HudiTable table =
        HudiTable.at(folder)
            .partitionedBy("City")
            .upsert("SELECT 1 id, 'Oslo' City, named_struct('ZipCode', 7) Address");
    table
        .option("hoodie.lockstep.columns.hide.meta", true)
        .option("hoodie.lockstep.columns.lowercase", true);
    table.upsert("SELECT 2 id, 'Lima' City, named_struct('ZipCode', 8) Address");
    // A sync that does not repeat the settings, as from the command line, keeps them.
    table
        .without("hoodie.lockstep.columns.hide.meta")
        .without("hoodie.lockstep.columns.lowercase")
        .sync();

    table.assertViewsMatch("city = 'Oslo'", "address.zipcode = 8");
    for (Dataset<Row> view : List.of(table.iceberg(), table.delta())) {
      assertThat(view.schema().simpleString())
          .isEqualTo("struct<id:int,city:string,address:struct<zipcode:int>>");
    }
  }

  private List<String> streamed(HudiTable table) throws Exception {
    StreamingQuery query =
        Spark.reader()
            .readStream()
            .format("delta")
            .option("startingVersion", 0)
            .load(table.basePath())
            .writeStream()
            .format("memory")
            .queryName("streamed")
            .option("checkpointLocation", folder.resolve("progress").toString())
            .trigger(Trigger.AvailableNow())
            .start();
    query.awaitTermination();
    return Rows.of(Spark.reader().table("streamed"));
  }

  private static long filesOpened(Dataset<Row> query) {
    query.collectAsList();
    Object scan = query.queryExecution().executedPlan().collectLeaves().head();
    return scan instanceof BatchScanExec iceberg
        ? iceberg.metrics().apply("resultDataFiles").value()
        : ((FileSourceScanExec) scan).metrics().apply("numFiles").value();
  }

  private static List<String> texts(Dataset<Row> column) {
    return column.as(Encoders.STRING()).collectAsList();
  }

  private static String rows(int from, int to) {
    return "SELECT id, concat('p', id %% 2) part FROM range(%d, %d)".formatted(from, to);
  }
}
