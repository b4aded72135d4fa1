package io.lockstep.it.views;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.HudiTable;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Real readers on logs that have checkpoints in parts, sidecars, compactions and a trimmed start.
 */
class LongLogIT {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"9, .*checkpoint\\.0+4\\.0+4\\.parquet", "6, .*checkpoint\\..*\\.json"})
  void readersAgreeWhileACheckpointIsHalfWritten(int tableVersion, String checkpoint)
      throws IOException {
    SyntheticTable hudi =
        SyntheticTable.create(
            folder, TableShape.LARGE.withColumns(5).withTableVersion(tableVersion));
    HudiTable table =
        HudiTable.at(folder).option("hoodie.lockstep.target.metadata.retention.commits", 12);
    hudi.insert(4_200);
    table.sync();
    for (int commit = 1; commit <= 62; commit++) {
      hudi.upsert(hudi.scattered(10));
      table.sync();
    }

    List<String> log =
        TableFiles.of(table)
            .all()
            .filter(file -> file.getParent().endsWith("_delta_log"))
            .map(file -> file.getFileName().toString())
            .toList();
    assertThat(log)
        .anyMatch(name -> name.matches(checkpoint))
        .anyMatch(name -> name.endsWith("compacted.json"))
        .doesNotContain("00000000000000000000.json");
    List<String> expected =
        IntStream.range(0, hudi.groupCount())
            .mapToObj(group -> hudi.currentFile(group).path().getFileName().toString())
            .sorted()
            .toList();
    assertThat(names(Stream.of(table.delta().inputFiles()))).isEqualTo(expected);
    assertThat(
            names(
                table
                    .iceberg("data_files")
                    .select("file_path")
                    .as(Encoders.STRING())
                    .collectAsList()
                    .stream()))
        .isEqualTo(expected);
    String listed =
        DeltaRs.run(table.basePath(), "print('\\n'.join(table.file_uris()))")
            .assertSucceeded()
            .output();
    assertThat(names(listed.lines())).isEqualTo(expected);
  }

  private static List<String> names(Stream<String> paths) {
    return paths.map(path -> path.substring(path.lastIndexOf('/') + 1)).sorted().toList();
  }
}
