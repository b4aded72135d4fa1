package io.lockstep.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Spark;
import io.lockstep.testing.Minio;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Hudi writer commits to MinIO, and Trino finds both views through the metastore. */
@EnabledIfSystemProperty(named = "lockstep.trino", matches = "true")
@EnabledIfEnvironmentVariable(named = Trino.VARIABLE, matches = ".+")
class TrinoIT {
  /** Expressions that mean the same in Spark and in Trino. */
  private static final String COLUMNS =
      "id, note, price, day, seen, array_join(tags, ','), address.zip, element_at(counts, 'a')";

  private static final String FILTER =
      "city = 'New York' AND id > 2 AND seen > TIMESTAMP '2026-01-01 00:00:03 UTC'";

  private static final String PARTITION_FIELD = "hoodie.datasource.write.partitionpath.field";

  private static Minio minio;
  private static Metastore metastore;
  private static Trino trino;

  @BeforeAll
  static void start(@TempDir Path home) throws Exception {
    minio = Minio.shared();
    metastore = Metastore.shared();
    trino = Trino.over(home, metastore, minio);
  }

  @AfterAll
  static void stop() {
    if (trino != null) {
      trino.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"COPY_ON_WRITE", "MERGE_ON_READ"})
  void returnsHudisRowsAfterEachCommitWithNoRefresh(String type) throws Exception {
    HudiTable table = table(type).option("hoodie.datasource.write.table.type", type);
    assertSameRows(table.upsert(rows(0, 9, 1)), COLUMNS);
    assertSameRows(table.upsert(rows(6, 12, 2)), COLUMNS);
    assertSameRows(table.write("delete", rows(0, 2, 3)), COLUMNS);

    table.option("hoodie.compact.inline", type.equals("MERGE_ON_READ"));
    table.option("hoodie.compact.inline.max.delta.commits", 1);
    table.upsert("SELECT *, IF(id < 0, NULL, id * 2) AS added FROM (" + rows(4, 5, 4) + ")");
    assertSameRows(table, COLUMNS + ", added");
  }

  @Test
  void readsADeltaLogThroughItsCheckpoint() throws Exception {
    HudiTable table =
        table("long_log").without(PARTITION_FIELD).mergeOnRead().upsert(rows(0, 9, 1));
    for (int commit = 2; commit < 13; commit++) {
      table.upsert(rows(commit % 9, commit % 9 + 1, commit));
    }
    assertThat(files(table))
        .anyMatch(file -> file.contains("/_delta_log/") && file.contains(".checkpoint."));
    assertSameRows(table, COLUMNS);
  }

  @Test
  void readsCapitalsAndAwkwardPartitionValues() throws Exception {
    String more =
        "SELECT *, named_struct('Part', id) AS Wrap, element_at(array('a+b', '50%%', 'x=y', 'a#b?', 'a:b'), int(id %% 5) + 1) AS Shop FROM (%s)";
    HudiTable table =
        table("awkward")
            .partitionedBy("day,Shop")
            .option("hoodie.datasource.write.hive_style_partitioning", true)
            .option("hoodie.datasource.write.partitionpath.urlencode", true)
            .option("hoodie.lockstep.columns.hide.meta", true);
    assertSameRows(table.upsert(more.formatted(rows(0, 6, 1))), COLUMNS + ", Shop, Wrap.Part");
  }

  @Test
  void readsRenamedAndWidenedColumns() throws Exception {
    HudiTable table = table("evolved").option("hoodie.schema.on.read.enable", true);
    table.upsert("SELECT *, int(id) AS small FROM (" + rows(0, 6, 1) + ")");
    SparkSession sql = Spark.newWriter();
    sql.sql("SET hoodie.schema.on.read.enable=true");
    sql.sql("SET hoodie.datasource.write.schema.allow.auto.evolution.column.drop=true");
    sql.sql("CREATE TABLE evolved USING hudi LOCATION '" + table.basePath() + "'");
    sql.sql("ALTER TABLE evolved RENAME COLUMN note TO remark");
    sql.sql("ALTER TABLE evolved ALTER COLUMN small TYPE bigint");
    sql.sql("DROP TABLE evolved");
    assertSameRows(table.sync(), COLUMNS.replace("note", "remark") + ", small");
  }

  @ParameterizedTest
  @ValueSource(strings = {"COPY_ON_WRITE", "MERGE_ON_READ"})
  void maintenanceAndDropDeleteNoHudiFile(String type) throws Exception {
    // After two commits Hudi keeps files that neither view's newest version refers to.
    HudiTable table = table("kept_" + type).option("hoodie.datasource.write.table.type", type);
    table.upsert(rows(0, 9, 1)).upsert(rows(3, 12, 2));
    List<String> hudiFiles =
        files(table).stream()
            .filter(file -> !file.matches(".*/(metadata|_delta_log|lockstepdv|\\.lockstep)/.*"))
            .toList();
    assertThat(hudiFiles).hasSizeGreaterThan(6);

    assertThatThrownBy(
            () ->
                trino.run(
                    "CALL delta.system.vacuum('lake', '%s_delta', '0s')".formatted(name(table))))
        .hasMessageContaining("writer");
    String procedure =
        "ALTER TABLE " + entry(table, "iceberg") + " EXECUTE %s(retention_threshold => '0s')";
    assertThatThrownBy(() -> trino.run(procedure.formatted("expire_snapshots")))
        .hasMessageContaining("GC is disabled");
    trino.run(procedure.formatted("remove_orphan_files"));
    assertThat(files(table)).as("after maintenance").containsAll(hudiFiles);
    assertSameRows(table, COLUMNS);
    assertSameRows(table.upsert(rows(1, 2, 3)), COLUMNS);

    trino.run("DROP TABLE " + entry(table, "delta"));
    assertThatThrownBy(() -> trino.run("DROP TABLE " + entry(table, "iceberg")))
        .hasMessageContaining("cannot be dropped");
    trino.run("CALL iceberg.system.unregister_table('lake', '%s_iceberg')".formatted(name(table)));
    assertThat(files(table)).as("after DROP TABLE").containsAll(hudiFiles);
    assertSameRows(table.upsert(rows(2, 3, 4)), COLUMNS);
  }

  private static HudiTable table(String name) {
    return metastore
        .register(HudiTable.at(minio.newFolder()), "lake", name)
        .partitionedBy("city")
        .orderedBy("ts");
  }

  private static String rows(int from, int to, int version) {
    return """
        SELECT id, %d AS ts, element_at(array('Oslo', 'New York', 'Zürich'), int(id %% 3) + 1) AS city,
          IF(id = 7, NULL, 'v%d') AS note, CAST(id / 4 AS decimal(9, 2)) AS price,
          date_add(DATE '2026-01-01', int(id)) AS day, timestamp_seconds(1767225600 + id) AS seen,
          array('x', string(id)) AS tags, named_struct('zip', int(id)) AS address, map('a', id) AS counts
        FROM range(%d, %d)
        """
        .formatted(version, version, from, to);
  }

  private static void assertSameRows(HudiTable table, String columns) throws Exception {
    table.hudi().createOrReplaceTempView("hudi_rows");
    // Trino 434 fails to select a partition column from a Delta file with a deletion vector,
    // whoever wrote it (trinodb/trino#21737). There the filter alone checks that column.
    boolean hitsTrinoBug =
        table.options().containsKey(PARTITION_FIELD)
            && table.options().containsValue("MERGE_ON_READ");
    for (String format : List.of("iceberg", "delta")) {
      String selected = hitsTrinoBug && format.equals("delta") ? columns : columns + ", city";
      for (String filter : List.of("true", FILTER)) {
        String query = "SELECT " + selected + " FROM %s WHERE " + filter;
        List<List<Object>> expected =
            Trino.rowsOf(Spark.writer().sql(query.formatted("hudi_rows")));
        assertThat(trino.run(query.formatted(entry(table, format))))
            .as("%s where %s", format, filter)
            .isNotEmpty()
            .containsExactlyInAnyOrderElementsOf(expected);
      }
    }
  }

  private static String name(HudiTable table) {
    return table.options().get("hoodie.table.name").toLowerCase(Locale.ROOT);
  }

  private static String entry(HudiTable table, String format) {
    return "%s.lake.%s_%s".formatted(format, name(table), format);
  }

  /** Each file with its size and time, so that a rewritten file counts as another. */
  private static List<String> files(HudiTable table) throws IOException {
    org.apache.hadoop.fs.Path base = new org.apache.hadoop.fs.Path(table.basePath());
    RemoteIterator<LocatedFileStatus> found = base.getFileSystem(hadoop()).listFiles(base, true);
    List<String> files = new ArrayList<>();
    while (found.hasNext()) {
      LocatedFileStatus file = found.next();
      files.add(file.getPath() + " " + file.getLen() + " " + file.getModificationTime());
    }
    return files;
  }

  private static Configuration hadoop() {
    return Spark.writer().sparkContext().hadoopConfiguration();
  }
}
