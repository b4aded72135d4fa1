package io.lockstep.it.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Spark;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link HudiVersionsIT} covers tables that mix files from before and after, on each version. */
class WriterSupportIT {
  @TempDir private Path folder;

  @Test
  void aColumnAddedInTheMiddleGetsTheIdThatTheViewGivesIt() {
    HudiTable table =
        table()
            .partitionedBy("city")
            .upsert("SELECT 1 id, 'Oslo' city, array(named_struct('a', 1, 'b', 2)) stops")
            .upsert(
                "SELECT 2 id, nullif('x', '') note, 'Lima' city,"
                    + " array(named_struct('a', 3, 'b', 4)) stops")
            .assertViewsMatch("note = 'x'");

    assertNoStandIn(table);
    assertThat(Spark.writer().sparkContext().hadoopConfiguration())
        .noneMatch(entry -> entry.getKey().equals("parquet.avro.write-old-list-structure"));
  }

  @Test
  void listsMayHoldNullsDecimalsAndDates() {
    String row =
        "SELECT 1 id, array(%s, NULL) numbers, array(1.25BD) prices, array(DATE '2020-02-29') days";
    assertNoStandIn(table().upsert(row.formatted(1)).upsert(row.formatted(2)).assertViewsMatch());
  }

  @Test
  void aRenameNeedsNoStandInForIceberg() {
    HudiTable table =
        table()
            .option("hoodie.schema.on.read.enable", true)
            .upsert("SELECT 1 id, nullif('Oslo', '') city")
            .sql("SET hoodie.schema.on.read.enable=true")
            .sql("SET hoodie.datasource.write.schema.allow.auto.evolution.column.drop=true");
    try {
      table
          .sql("CREATE TABLE renamed USING hudi LOCATION '{path}'")
          .sql("ALTER TABLE renamed RENAME COLUMN city TO town");
    } finally {
      table
          .sql("DROP TABLE IF EXISTS renamed")
          .sql("RESET hoodie.schema.on.read.enable")
          .sql("RESET hoodie.datasource.write.schema.allow.auto.evolution.column.drop");
    }

    assertNoStandIn(table.sync().assertViewsMatch("town = 'Oslo'"));
  }

  @Test
  void theUsersOwnWriteSupportIsNotReplacedSilently() {
    HudiTable table = table().option("hoodie.avro.write.support.class", "com.example.Mine");

    assertThatThrownBy(() -> table.upsert("SELECT 1 id"))
        .hasStackTraceContaining("which names com.example.Mine");
  }

  private HudiTable table() {
    return HudiTable.at(folder.resolve("t")).option("hoodie.lockstep.writer.support", true);
  }

  private static void assertNoStandIn(HudiTable table) {
    assertThat(table.iceberg("files").where("file_path LIKE '%/.hoodie/%'").count()).isZero();
  }
}
