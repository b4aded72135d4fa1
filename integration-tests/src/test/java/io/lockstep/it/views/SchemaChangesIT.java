package io.lockstep.it.views;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Rows;
import io.lockstep.it.Spark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes after which old files no longer say what their columns are. */
class SchemaChangesIT {
  @TempDir Path folder;

  @Test
  void oldValuesFollowTheirColumnAndNotItsName() {
    HudiTable table =
        HudiTable.at(folder).partitionedBy("batch").option("hoodie.schema.on.read.enable", true);
    table.write(
        "insert",
        "SELECT 1 id, 'A' a, 'B' b, 'secret' note, 7 n, CAST(1.1 AS FLOAT) f, named_struct('x', 1, 'y', 2) s, 'old' batch");

    try (AlterableTable sql = new AlterableTable(table)) {
      sql.alter("RENAME COLUMN s.x TO z");
      assertThat(TableFiles.of(table).own("iceberg"))
          .as("a rename is only metadata in Iceberg")
          .isEmpty();
      for (Dataset<Row> view : List.of(table.iceberg(), table.delta())) {
        assertThat(Rows.of(view.where("s.z = 1").select("s"))).containsExactly("{s={y=2, z=1}}");
      }

      sql.alter("RENAME COLUMN a TO c", "RENAME COLUMN b TO a", "RENAME COLUMN c TO b");
      sql.alter(
          "DROP COLUMN note",
          "ADD COLUMNS (note STRING)",
          "ALTER COLUMN n TYPE STRING",
          "ALTER COLUMN f TYPE DOUBLE");
    }

    for (Dataset<Row> view : List.of(table.iceberg(), table.delta())) {
      assertThat(Rows.of(view.where("a = 'B' AND note IS NULL AND n = '7' AND f = 1.1")))
          .containsExactly(
              "{a=\"B\", b=\"A\", batch=\"old\", f=1.1, id=1, n=\"7\", note=null, s={y=2, z=1}}");
    }
  }

  @Test
  void columnsGoByNameWhereHudiCannotReadItsOwnIds() {
    HudiTable table = HudiTable.at(folder).option("hoodie.schema.on.read.enable", true);
    table.upsert("SELECT 1 id, nullif('A', '') a, 'B' b, 'C' c, TIMESTAMP_NTZ '2020-01-01' at");

    try (AlterableTable sql = new AlterableTable(table)) {
      sql.alter("RENAME COLUMN a TO d");
    }

    assertThat(Rows.of(table.assertViewsMatch().hudi().select("b", "c", "d")))
        .containsExactly("{b=\"B\", c=\"C\", d=null}");
  }

  @Test
  void deltaRsFindsTheNullsOfAColumnThatOldFilesLack() {
    HudiTable table = HudiTable.at(folder).write("bulk_insert", "SELECT 1 id");
    table.write(
        "bulk_insert", "SELECT CAST(id AS INT) id, IF(id = 2, 'x', NULL) extra FROM range(2, 3)");

    assertThat(nullsInDeltaRs(table, "extra")).contains("nulls 1");
  }

  @Test
  void deltaRsFindsThoseNullsAfterARenameToo() {
    HudiTable table =
        HudiTable.at(folder).withoutPlugin().option("hoodie.schema.on.read.enable", true);
    table
        .write("bulk_insert", "SELECT 1 id")
        .write("bulk_insert", "SELECT 2 id, nullif('x', '') extra")
        .sync();

    try (AlterableTable sql = new AlterableTable(table)) {
      sql.alter("RENAME COLUMN extra TO other");
    }

    assertThat(nullsInDeltaRs(table, "other")).contains("nulls 1");
  }

  @Test
  void aColumnCanTakeTheNameOfOneThatWasSpeltOtherwise() {
    HudiTable table = HudiTable.at(folder).option("hoodie.schema.on.read.enable", true);
    table.upsert("SELECT 1 id, nullif('old', '') userName, 7 n");

    try (AlterableTable sql = new AlterableTable(table)) {
      sql.alter("DROP COLUMN userName", "ADD COLUMNS (username STRING)");
    }

    for (Dataset<Row> view : List.of(table.iceberg(), table.delta())) {
      assertThat(Rows.of(view.where("username IS NULL")))
          .containsExactly("{id=1, n=7, username=null}");
    }
  }

  @Test
  void aColumnCanTakeTheNameOfAPartitionField() {
    HudiTable table = partitionedByDay().upsert("SELECT 1 id, TIMESTAMP '2024-01-05 18:00:00' at");

    table.upsert("SELECT 2 id, TIMESTAMP '2024-01-06 18:00:00' at, nullif(6, 0) at_day");

    table.assertViewsMatch("at_day = 6", "at < TIMESTAMP '2024-01-06 00:00:00'");
    long first = table.iceberg("snapshots").orderBy("committed_at").first().getAs("snapshot_id");
    assertThat(
            Spark.reader()
                .read()
                .format("iceberg")
                .option("snapshot-id", first)
                .load(table.basePath())
                .where("at < TIMESTAMP '2024-01-06 00:00:00'")
                .collectAsList())
        .hasSize(1);
  }

  @Test
  void listsPastTheBudgetStayInPlaceUntilItIsRaised() {
    HudiTable table =
        HudiTable.at(folder)
            .option("hoodie.lockstep.standin.budget", 0)
            .upsert("SELECT id, array(id, 1) items FROM range(3)");
    assertThat(TableFiles.of(table).own("iceberg")).isEmpty();
    assertThat(Rows.of(table.delta())).isEqualTo(Rows.of(table.hudi()));

    table.option("hoodie.lockstep.standin.budget", "1GiB").sync().assertViewsMatch();
    assertThat(TableFiles.of(table).own("iceberg"))
        .singleElement()
        .asString()
        .contains("two_level_list");
    assertThat(TableFiles.of(table).own("delta")).isEmpty();
  }

  @Test
  void aStandInDoesNotOutliveHudisFile() {
    HudiTable table =
        HudiTable.at(folder)
            .option("hoodie.cleaner.policy", "KEEP_LATEST_FILE_VERSIONS")
            .option("hoodie.cleaner.fileversions.retained", 1);
    table.upsert("SELECT id, array(id) items FROM range(3)");
    List<String> first = TableFiles.of(table).own("iceberg");

    table.write("delete", "SELECT id, array(id) items FROM range(1)").assertViewsMatch();

    assertThat(TableFiles.of(table).own("iceberg")).hasSize(1).doesNotContainAnyElementsOf(first);
  }

  @Test
  void aNullTimestampEndsTheDayTransformButLosesNoRow() {
    HudiTable table = partitionedByDay();
    String rows =
        "SELECT id, IF(id = 9, NULL, timestamp_seconds(id * 43200)) at FROM range(%d, %d)";
    table.upsert(rows.formatted(0, 4));
    assertThat(Rows.of(table.iceberg("partitions").select("partition.at_day")))
        .containsExactly("{at_day=1970-01-01}", "{at_day=1970-01-02}");

    table.upsert(rows.formatted(9, 10));

    for (Dataset<Row> view : List.of(table.iceberg(), table.delta())) {
      assertThat(Rows.of(view.where("at IS NULL OR at < timestamp_seconds(1)").select("id")))
          .containsExactly("{id=0}", "{id=9}");
    }
  }

  private HudiTable partitionedByDay() {
    return HudiTable.at(folder)
        .partitionedBy("at:TIMESTAMP")
        .option(
            "hoodie.datasource.write.keygenerator.class",
            "org.apache.hudi.keygen.CustomKeyGenerator")
        .option("hoodie.keygen.timebased.timestamp.type", "EPOCHMICROSECONDS")
        .option("hoodie.keygen.timebased.output.dateformat", "yyyy-MM-dd")
        .option("hoodie.keygen.timebased.timezone", "UTC");
  }

  private static String nullsInDeltaRs(HudiTable table, String column) {
    String query =
        "import pyarrow.dataset as ds; print('nulls', table.to_pyarrow_dataset().to_table(filter=ds.field('%s').is_null()).num_rows)";
    return DeltaRs.run(table.basePath(), query.formatted(column)).assertSucceeded().output();
  }
}
