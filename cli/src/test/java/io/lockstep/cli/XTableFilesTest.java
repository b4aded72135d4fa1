package io.lockstep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.core.Json;
import io.lockstep.testing.SyntheticTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XTableFilesTest {
  private static final String EXAMPLE_PATH = "s3://my-bucket/trips";

  @TempDir Path folder;
  private Path base;
  private SyntheticTable table;

  @BeforeEach
  void createTable() throws IOException {
    base = folder.resolve("orders");
    table = Tables.withSixFiles(base);
  }

  @Test
  void runsTheExampleAsWindowsSavesIt() throws IOException {
    String saved =
        "\uFEFF"
            + example()
                .replace("HUDI", "hudi")
                .replace("DELTA", "Delta")
                .replace("VALUE", "value")
                .replace("\n", " \r\n");
    Run.of("--datasetConfig", write("my.yaml", saved)).exits(0, "ICEBERG at", "DELTA at");
    Run.of("verify", "--rows", base).exits(0, "ICEBERG: matches", "DELTA: matches");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tableName:    | tabelName:     | line 8: Unknown key 'tabelName'. Did you mean 'tableName'?
          : HUDI        | : DELTA        | line 2: Cannot sync from 'DELTA'
          ICEBERG       | ICEBURG        | Unknown format 'ICEBURG'. Did you mean 'ICEBERG'?
          part:VALUE    | id:VALUE       | line 10: partitionSpec names [id], but the table is partitioned by [part]
          part:VALUE    | part:WEEK      | line 10: Unknown partition type 'WEEK'
          part:VALUE    | part           | line 10: 'part' has no type
          namespace:    | tableName:     | line 9: 'tableName' is given twice
          tableBasePath | tableDataPath  | line 7: 'tableBasePath' is missing
          '  tableName' | tableName      | not valid YAML
          """)
  void namesAMistakeAndItsLine(String right, String wrong, String message) throws IOException {
    Run.of("-d", write("my.yaml", example().replace(right, wrong)))
        .exits(2, "my.yaml, line", message);
    assertThat(base.resolve("metadata")).doesNotExist();
  }

  @Test
  void keepsAnIcebergCatalogCurrent() throws IOException, SQLException {
    String url = "jdbc:sqlite:" + folder.resolve("catalog.db");
    Path datasets = write("my.yaml", example());
    Path catalog =
        write(
            "catalog.yaml",
            """
            catalogImpl: org.apache.iceberg.jdbc.JdbcCatalog
            catalogName: lake
            catalogOptions:
              uri: %s
              warehouse: %s
            """
                .formatted(url, folder));
    Run.of("--datasetConfig", datasets, "--icebergCatalogConfig", catalog).exits(0);
    try (Connection connection = DriverManager.getConnection(url);
        ResultSet entry =
            connection
                .createStatement()
                .executeQuery(
                    "SELECT catalog_name || '.' || table_namespace || '.' || table_name FROM iceberg_tables")) {
      assertThat(entry.getString(1)).isEqualTo("lake.rides.trips");
    }
    table.upsert(0);
    Run.of("sync", base).exits(1, "catalog xtable: This sync has no settings for it");
    Run.of("status", "-d", datasets, "-i", catalog).exits(1, "rides.trips is 1 version behind");
    Run.of("-d", datasets, "-i", catalog).exits(0);
    Run.of("status", "-d", datasets, "-i", catalog).exits(0, "rides.trips is up to date");
  }

  @Test
  void loadsANamedTargetAndIgnoresXTablesOwn() throws IOException {
    String converters =
        """
        tableFormatConverters:
          HUDI:
            conversionSourceProviderClass: org.apache.xtable.hudi.HudiConversionSourceProvider
          DELTA:
            conversionTargetProviderClass: org.apache.xtable.delta.DeltaConversionTarget
            configuration:
              spark.master: local[2]
          LISTING:
            conversionTargetProviderClass: %s
        """;
    Path datasets = write("my.yaml", example().replace("ICEBERG", "listing"));
    Run.of(
            "-d",
            datasets,
            "--convertersConfig",
            write("c.yaml", converters.formatted("java.lang.String")))
        .exits(2, "implement io.lockstep.core.view.Target");
    Path named = write("c.yaml", converters.formatted(ListingTarget.class.getName()));
    Run.of("-d", datasets, "--convertersConfig", named).exits(0, "LISTING at", "DELTA at");
    table.upsert(0);
    Run.of("-d", datasets, "--convertersConfig", named).exits(0);
    assertThat(
            Json.read(
                    Files.readString(base.resolve(".hoodie/.lockstep/listing/1.json")),
                    ListingTarget.Listing.class)
                .paths()
                .values())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 6)
                .mapToObj(i -> base.relativize(table.currentFile(i).path()).toString())
                .toList());
  }

  @Test
  void namesAHadoopFileThatIsNotXml() throws IOException {
    Run.of("-d", write("my.yaml", example()), "--hadoopConfig", write("site.xml", "fs.a=b"))
        .exits(2, "site.xml as Hadoop's XML");
  }

  private String example() throws IOException {
    return Files.readString(Path.of("../conf/datasets.yaml"))
        .replace(EXAMPLE_PATH, "file://" + base + "/")
        .replace("city", "part");
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
