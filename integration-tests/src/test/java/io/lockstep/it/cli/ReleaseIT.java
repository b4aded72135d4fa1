package io.lockstep.it.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.it.Child;
import io.lockstep.it.HudiTable;
import io.lockstep.it.Spark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verifies and releases a merge-on-read table, whose views have stand-ins and deleted rows. */
class ReleaseIT {
  @TempDir Path base;

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "delta"})
  void sparkWritesTheReleasedTableAndHudiIsStopped(String format) throws IOException {
    boolean iceberg = format.equals("iceberg");
    HudiTable table =
        HudiTable.at(base)
            .mergeOnRead()
            .partitionedBy("city")
            .option("hoodie.lockstep.columns.hide.meta", true);
    table
        .option("hoodie.lockstep.iceberg.format.version", iceberg ? 2 : 3)
        .option("hoodie.lockstep.columns.lowercase", iceberg);
    table
        .upsert("SELECT id, 'Oslo' AS city, 'old' AS Note FROM range(3)")
        .upsert("SELECT 1L AS id, 'Oslo' AS city, 'new' AS Note");
    Lockstep.run("verify", "--rows", base).assertSucceeded();
    assertMissingStandInStopsTheRelease(format);

    Lockstep.run("release", base, "--format", format, "--yes").assertSucceeded();

    Spark.reader()
        .sql("SELECT 7L AS id, 'Rome' AS city, 'added' AS note")
        .write()
        .format(format)
        .mode("append")
        .save(base.toString());
    if (!iceberg) {
      Spark.reader().sql("DELETE FROM delta.`" + base + "` WHERE id = 2").collect();
    }
    List<String> rows = new ArrayList<>(List.of("0 old", "1 new", "2 old", "7 added"));
    rows.removeIf(row -> !iceberg && row.startsWith("2"));
    Dataset<Row> released = iceberg ? table.iceberg() : table.delta();
    assertThat(
            released.selectExpr("concat(id, ' ', note)").collectAsList().stream()
                .map(row -> row.getString(0)))
        .containsExactlyInAnyOrderElementsOf(rows);

    List<String> before = timeline();
    table.option("hoodie.lockstep.on.failure", "continue");
    assertThatThrownBy(() -> table.upsert("SELECT 9L AS id, 'Oslo' AS city, 'late' AS Note"))
        .hasStackTraceContaining("was released as an ordinary");
    assertThat(timeline()).isEqualTo(before);
  }

  private void assertMissingStandInStopsTheRelease(String format) throws IOException {
    Path standIn;
    try (Stream<Path> files = Files.list(base.resolve(".hoodie/.lockstep/" + format))) {
      standIn =
          files.filter(file -> file.toString().endsWith("-log.parquet")).findAny().orElseThrow();
    }
    Path aside = Files.move(standIn, base.resolve(".aside"));
    Child refused = Lockstep.run("release", base, "--format", format, "--yes");
    assertThat(refused.exitCode()).isOne();
    assertThat(refused.output()).contains(standIn + " is missing");
    Files.move(aside, standIn);
  }

  private List<String> timeline() throws IOException {
    try (Stream<Path> files = Files.list(base.resolve(".hoodie/timeline"))) {
      return files.map(Path::toString).sorted().toList();
    }
  }
}
