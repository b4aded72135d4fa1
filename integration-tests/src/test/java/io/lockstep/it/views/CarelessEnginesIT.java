package io.lockstep.it.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.it.Child;
import io.lockstep.it.Host;
import io.lockstep.it.HudiTable;
import io.lockstep.it.Rows;
import io.lockstep.it.Spark;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever an engine is told to do to a view, Hudi's files and both views stay as they were. */
class CarelessEnginesIT {
  @TempDir static Path warehouse;
  private static HudiTable table;
  private static Map<Path, Integer> hudiFiles;
  private static List<String> rows;
  private static SparkSession engine;

  @BeforeAll
  static void writeTable() {
    table =
        HudiTable.at(warehouse.resolve("db/t"))
            .partitionedBy("part")
            .option("hoodie.datasource.write.hive_style_partitioning", true);
    table
        .upsert("SELECT id, 'a' part FROM range(4)")
        .upsert("SELECT id, 'a' part FROM range(2, 6)")
        .write("bulk_insert", "SELECT 9L id, 'a' part");
    // Old enough for any sweep.
    TableFiles.of(table)
        .all()
        .forEach(file -> assertThat(file.toFile().setLastModified(1_000_000_000_000L)).isTrue());
    hudiFiles = TableFiles.of(table).hudis();
    rows = Rows.of(table.hudi());
    engine = Spark.newReader();
    engine.conf().set("spark.databricks.delta.retentionDurationCheck.enabled", "false");
    engine.conf().set("spark.sql.catalog.careless", "org.apache.iceberg.spark.SparkCatalog");
    engine.conf().set("spark.sql.catalog.careless.type", "hadoop");
    engine.conf().set("spark.sql.catalog.careless.warehouse", warehouse.toString());
  }

  @AfterEach
  void nothingChanged() {
    Set<Path> hudiFolders =
        hudiFiles.keySet().stream().map(Path::getParent).collect(Collectors.toSet());
    Map<Path, Integer> now = TableFiles.of(table).hudis();
    now.keySet().removeIf(file -> !hudiFolders.contains(file.getParent()));
    assertThat(now).isEqualTo(hudiFiles);
    table.sync();
    assertThat(Rows.of(table.iceberg())).isEqualTo(rows);
    assertThat(Rows.of(table.delta())).isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "VACUUM %s RETAIN 0 HOURS",
        "OPTIMIZE %s",
        "DELETE FROM %s WHERE id = 1",
        "INSERT INTO %1$s SELECT * FROM %1$s"
      })
  void sparkCannotChangeTheDeltaView(String statement) {
    assertThatThrownBy(
            () ->
                engine.sql(statement.formatted("delta.`" + table.basePath() + "`")).collectAsList())
        .hasStackTraceContaining("lockstepReadOnlyView");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "CALL careless.system.expire_snapshots('db.t', TIMESTAMP '2999-01-01 00:00:00') | GC is disabled",
        "CALL careless.system.remove_orphan_files('db.t') | GC is disabled",
        "DROP TABLE careless.db.t PURGE | GC is disabled",
        "DELETE FROM careless.db.t WHERE id = 1 | cannot relocate metadata",
        "INSERT INTO careless.db.t SELECT * FROM careless.db.t | cannot relocate metadata"
      })
  void sparkCannotChangeTheIcebergView(String statement, String refusal) {
    assertThatThrownBy(() -> engine.sql(statement).collectAsList())
        .hasStackTraceContaining(refusal);
  }

  /** Where it does not log a VACUUM, as on S3, it does not look at writer features. */
  @Test
  void anOldSparkVacuumsNothing() {
    String vacuum = "VACUUM delta.`" + table.basePath() + "`";

    Child spark =
        Host.DELTA_2_4.run(
            SqlSession.class.getName(),
            "SET spark.databricks.delta.vacuum.logging.enabled=false",
            vacuum,
            vacuum + " RETAIN 168 HOURS");

    assertThat(spark.output()).contains("Ran " + vacuum + "\n", "such a low retention period");
  }

  @Test
  void deltaRsCannotChangeTheDeltaView() {
    String attempts =
        """
        for attempt in (
            lambda: table.vacuum(retention_hours=0, dry_run=False, enforce_retention_duration=False),
            lambda: table.vacuum(retention_hours=0, dry_run=False, enforce_retention_duration=False, full=True),
            lambda: table.optimize.compact(),
            lambda: table.delete("id = 1"),
            lambda: write_deltalake(path, table.to_pyarrow_table(), mode="append"),
        ):
            try:
                attempt()
                print("allowed")
            except Exception as error:
                print("refused", error)""";

    assertThat(DeltaRs.run(table.basePath(), attempts).assertSucceeded().output())
        .contains("refused")
        .doesNotContain("allowed");
  }
}
