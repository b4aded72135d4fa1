package io.lockstep.it.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.Child;
import io.lockstep.it.Host;
import io.lockstep.it.HudiTable;
import io.lockstep.it.Rows;
import io.lockstep.it.Spark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The one jar on each version of Hudi: both hooks, metrics and writer support. */
class HudiVersionsIT {
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = "HUDI_.*")
  void theBundleWorksOn(Host host, @TempDir Path folder) throws IOException {
    Child writer = host.run(HostWriter.class.getName(), folder.toString()).assertSucceeded();

    HudiTable plain = HudiTable.at(folder.resolve("plain"));
    assertRows(
        plain,
        List.of(
            "{city=\"Lima\", id=2, ts=1}",
            "{city=\"Oslo\", id=1, ts=2}",
            "{city=\"b\", id=4, ts=1}",
            "{city=null, id=3, ts=1}"));
    Views.assertPublished(plain, 2);
    assertThat(writer.output())
        .containsPattern("trips.lockstep.iceberg.filesAdded\\s+value = 1")
        .containsPattern("trips.lockstep.delta.lagCommits\\s+value = 0")
        .containsPattern("trips.lockstep.failures\\s+value = 0");

    HudiTable mixed = HudiTable.at(folder.resolve("mixed"));
    assertRows(mixed, expectedMixedRows());
    List<String> inPlace = filesInPlace(mixed);
    assertThat(inPlace)
        .as("All but the file from before writer support")
        .map(file -> Path.of(file).getParent().getFileName().toString())
        .containsExactlyInAnyOrder("Oslo", "Lima", "Pune", "Rome", "Apia");
    for (String file : inPlace) {
      boolean rowWriterWithoutHook = host == Host.HUDI_0_14 && file.contains("Apia");
      assertThat(hasFieldIds(file)).as("IDs in %s", file).isEqualTo(!rowWriterWithoutHook);
    }

    HudiTable clustered = HudiTable.at(folder.resolve("clustered"));
    String both = HostWriter.NESTED.formatted(1, "(1, 'Oslo'), (2, 'Oslo')");
    assertRows(clustered, Rows.of(Spark.writer().sql(both)));
    assertThat(filesInPlace(clustered)).hasSize(1);
    assertThat(clustered.iceberg("files").count()).isOne();
  }

  private static List<String> filesInPlace(HudiTable table) {
    return table
        .iceberg("files")
        .select("file_path")
        .where("file_path NOT LIKE '%/.hoodie/%'")
        .as(Encoders.STRING())
        .collectAsList();
  }

  private static void assertRows(HudiTable table, List<String> expected) throws IOException {
    assertThat(Files.readAllLines(Path.of(table.basePath() + ".rows")))
        .as("Hudi's rows")
        .isEqualTo(expected);
    Views.assertRows(table, expected);
  }

  private static List<String> expectedMixedRows() {
    return Stream.of(
            HostWriter.NESTED.formatted(1, "(4, 'Lima'), (5, 'Kyiv'), (6, 'Kyiv')"),
            HostWriter.NESTED.formatted(2, "(1, 'Oslo'), (7, 'Pune')"),
            HostWriter.NESTED.formatted(3, "(2, 'Oslo'), (3, 'Lima')"),
            HostWriter.NESTED.formatted(4, "(9, 'Rome'), (10, 'Apia')"),
            HostWriter.NESTED.formatted(5, "(8, 'Rome')"))
        .flatMap(query -> Rows.of(Spark.writer().sql(query)).stream())
        .sorted()
        .toList();
  }

  private static boolean hasFieldIds(String file) throws IOException {
    try (ParquetFileReader reader =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(new org.apache.hadoop.fs.Path(file), new Configuration()))) {
      return reader.getFileMetaData().getSchema().getColumns().stream()
          .allMatch(column -> column.getPrimitiveType().getId() != null);
    }
  }
}
