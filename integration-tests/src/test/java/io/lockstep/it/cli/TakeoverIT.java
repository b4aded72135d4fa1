package io.lockstep.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.Child;
import io.lockstep.it.HudiTable;
import io.lockstep.it.Rows;
import io.lockstep.it.Spark;
import io.lockstep.it.cli.XTableViews.Listed;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.JDBC;

/** Lockstep continues the Iceberg and Delta tables that XTable began. */
class TakeoverIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void keepsIdentityAndHistoryAndPutsTheFilesRight(int tableVersion) throws IOException {
    SyntheticTable table =
        SyntheticTable.create(folder.resolve("t"), TableShape.SMALL.withTableVersion(tableVersion));
    HudiTable views = HudiTable.at(table.base());
    table.backdate(Duration.ofHours(1)); // XTable commits later than Hudi does.
    table.insert(6);
    List<String> firstRows = table.rows();
    XTableViews xtable = new XTableViews(table.base(), columnsOf(table), "part", false, null);
    xtable.publish(filesOf(table));
    long firstSnapshot = xtable.iceberg().currentSnapshot().snapshotId();

    // It keeps a replaced file, misses a new one, and has a wrong partition value.
    Set<Listed> wrong = filesOf(table);
    table.upsert(0, 1);
    wrong.add(listed(table.currentFile(0)));
    table.insert(1);
    wrong.add(new Listed(table.currentFile(6).path(), "wrong", 2));
    xtable.publish(wrong);
    xtable.delta().checkpoint();
    Table iceberg = xtable.iceberg();
    UUID uuid = iceberg.uuid();
    Map<String, Integer> ids = TypeUtil.indexByName(iceberg.schema().asStruct());
    List<Long> history = SnapshotUtil.currentAncestorIds(iceberg);
    String deltaId = xtable.delta().tableId();
    assertThat(rows(views.delta())).isNotEqualTo(table.rows());

    Lockstep.run("sync", table.base()).assertSucceeded();

    assertThat(xtable.iceberg().uuid()).isEqualTo(uuid);
    assertThat(TypeUtil.indexByName(iceberg.schema().asStruct())).isEqualTo(ids);
    assertThat(SnapshotUtil.currentAncestorIds(iceberg)).hasSize(3).containsSubsequence(history);
    assertThat(iceberg.history().stream().map(HistoryEntry::timestampMillis)).isSorted();
    assertThat(rows(read("iceberg").option("versionAsOf", firstSnapshot).load(views.basePath())))
        .isEqualTo(firstRows);
    assertThat(rows(views.iceberg())).isEqualTo(table.rows());
    assertThat(rows(views.delta())).isEqualTo(table.rows());
    assertThat(xtable.delta().tableId()).isEqualTo(deltaId);
    assertThat(rows(read("delta").option("versionAsOf", 0).load(views.basePath())))
        .isEqualTo(firstRows);
    assertThat(
            views.deltaHistory().orderBy("version").collectAsList().stream()
                .map(row -> row.<Timestamp>getAs("timestamp")))
        .hasSize(3)
        .isSorted();

    // XTable's history then expires like any other.
    views
        .option("hoodie.lockstep.target.metadata.retention.commits", 2)
        .option("hoodie.lockstep.reader.grace.minutes", 0);
    for (int commit = 0; commit < 25; commit++) {
      table.upsert(commit % 7);
      views.sync();
    }
    assertThat(table.base().resolve("metadata")).isDirectoryNotContaining("glob:**/[!.]*.avro");
    assertThat(table.base().resolve("_delta_log/00000000000000000001.checkpoint.parquet"))
        .doesNotExist();
    assertThat(wrong).allMatch(file -> Files.exists(file.path()));
    assertThat(rows(views.iceberg())).isEqualTo(table.rows());
    DeltaLog.clearCache();
    assertThat(rows(views.delta())).isEqualTo(table.rows());
    Lockstep.run("verify", "--rows", table.base()).assertSucceeded();
  }

  @Test
  void continuesACatalogsTableAndDropsTheGeneratedColumn() throws IOException {
    Path base = folder.resolve("t");
    HudiTable table =
        HudiTable.at(base)
            .withoutPlugin()
            .partitionedBy("at")
            .option(
                "hoodie.datasource.write.keygenerator.class",
                "org.apache.hudi.keygen.TimestampBasedKeyGenerator")
            .option("hoodie.keygen.timebased.timestamp.type", "SCALAR")
            .option("hoodie.keygen.timebased.timestamp.scalar.time.unit", "microseconds")
            .option("hoodie.keygen.timebased.output.dateformat", "yyyy-MM-dd")
            .option("hoodie.keygen.timebased.timezone", "UTC");
    String trips =
        "SELECT id, timestamp_seconds(1700000000 + id * 86400) AS at, named_struct('fare', id * 1.5D) AS cost FROM range(%d)";
    table.upsert(trips.formatted(2));
    Map<String, String> options =
        Map.of(
            "uri", "jdbc:sqlite:" + folder.resolve("catalog.db"), "warehouse", folder.toString());
    try (JdbcCatalog catalog = new JdbcCatalog();
        Stream<Path> files = Files.walk(base, 2)) {
      catalog.setConf(new Configuration());
      catalog.initialize("lake", options);
      catalog.createNamespace(Namespace.of("rides"));
      List<Path> data =
          files.filter(file -> file.getFileName().toString().matches("[^.].*parquet")).toList();
      XTableViews xtable =
          new XTableViews(
              base,
              Spark.reader().read().parquet(data.get(0).toString()).schema(),
              "at",
              true,
              catalog);
      xtable.publish(
          data.stream()
              .map(file -> new Listed(file, file.getParent().getFileName().toString(), 1))
              .collect(Collectors.toSet()));
      Table iceberg = xtable.iceberg();
      UUID uuid = iceberg.uuid();
      Map<String, Integer> ids = TypeUtil.indexByName(iceberg.schema().asStruct());
      int specId = iceberg.spec().specId();
      String deltaId = xtable.delta().tableId();
      Path datasets =
          Files.writeString(
              folder.resolve("my.yaml"),
              "sourceFormat: HUDI\ntargetFormats: [ICEBERG, DELTA]\ndatasets:\n- {tableBasePath: 'file://%s', tableName: trips, namespace: rides, partitionSpec: 'at:DAY:yyyy-MM-dd'}\n"
                  .formatted(base));
      Path catalogFile =
          Files.writeString(
              folder.resolve("catalog.yaml"),
              "catalogImpl: org.apache.iceberg.jdbc.JdbcCatalog\ncatalogName: lake\ncatalogOptions: {uri: '%s', warehouse: '%s'}\n"
                  .formatted(options.get("uri"), folder));
      table.upsert(trips.formatted(3));

      ProcessBuilder sync =
          Lockstep.process(
              List.of("--datasetConfig", datasets, "--icebergCatalogConfig", catalogFile));
      sync.environment()
          .put(
              "LOCKSTEP_CLASSPATH",
              JDBC.class.getProtectionDomain().getCodeSource().getLocation().getPath());
      Child.run(sync).assertSucceeded();

      assertThat(xtable.iceberg().uuid()).isEqualTo(uuid);
      assertThat(TypeUtil.indexByName(iceberg.schema().asStruct())).isEqualTo(ids);
      assertThat(iceberg.spec().specId()).isEqualTo(specId);
      assertThat(SnapshotUtil.currentAncestorIds(iceberg)).hasSize(2);
      assertThat(iceberg.currentSnapshot().summary()).containsEntry("total-records", "3");
      List<String> expected = Rows.of(Spark.reader().sql(trips.formatted(3)));
      assertThat(Rows.of(table.iceberg())).isEqualTo(expected);
      assertThat(Rows.of(table.delta())).isEqualTo(expected);
      assertThat(table.delta().where("at > '2023-11-15'").count()).isEqualTo(2);
      assertThat(xtable.delta().tableId()).isEqualTo(deltaId);
      assertThat(
              read("delta")
                  .option("versionAsOf", 0)
                  .load(table.basePath())
                  .where("xtable_partition_col_DAY_at = '2023-11-14'")
                  .count())
          .isOne();
      Lockstep.run("verify", "--rows", base).assertSucceeded();
    }
  }

  private static DataFrameReader read(String format) {
    return Spark.reader().read().format(format);
  }

  private static StructType columnsOf(SyntheticTable table) {
    return Spark.reader().read().parquet(table.currentFile(0).path().toString()).schema();
  }

  private static Set<Listed> filesOf(SyntheticTable table) {
    return IntStream.range(0, table.groupCount())
        .mapToObj(table::currentFile)
        .map(TakeoverIT::listed)
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static Listed listed(SyntheticTable.BaseFile file) {
    return new Listed(file.path(), file.partition(), file.rows());
  }

  private static List<String> rows(Dataset<Row> view) {
    return view.select("id", "part", "version").collectAsList().stream()
        .map(row -> row.mkString("|"))
        .sorted()
        .toList();
  }
}
