package io.lockstep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockstep.testing.SyntheticTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages views on purpose. */
class VerifyTest {
  @TempDir Path folder;
  private Path base;
  private SyntheticTable table;

  @BeforeEach
  void syncTwoCommits() throws IOException {
    base = folder.resolve("a table 100% #1?");
    table = Tables.withSixFiles(base);
    Run.of("sync", base).exits(0);
    table.upsert(0);
    Run.of("sync", base).exits(0);
  }

  @Test
  void passesSoundViewsAndWritesNothing() throws IOException {
    List<Path> before = Tables.filesUnder(base);
    JsonNode views = Run.of("verify", "--rows", "--json", base).exits(0).json().path("views");
    assertThat(views.findValuesAsText("result")).containsExactly("SAME", "SAME");
    assertThat(views.findValues("rows")).allMatch(rows -> rows.asInt() == table.rows().size());
    assertThat(Tables.filesUnder(base)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "v2"})
  void readsThroughCheckpointsWithHiddenColumnsAndViewsElsewhere(String checkpoints)
      throws IOException {
    Path views = folder.resolve("views");
    String elsewhere = "--conf=hoodie.lockstep.views.path=" + views;
    for (int commit = 0; commit < 25; commit++) {
      table.upsert(commit % 6);
      Run.of(
              "sync",
              base,
              elsewhere,
              "--conf=hoodie.lockstep.columns.hide.meta=true",
              "--conf=hoodie.lockstep.delta.checkpoints=" + checkpoints)
          .exits(0);
    }
    assertThat(Tables.filesUnder(views))
        .anyMatch(file -> file.getFileName().toString().contains(".checkpoint."));
    Run.of("verify", "--rows", base, elsewhere).exits(0, "ICEBERG: matches", "DELTA: matches");
  }

  @Test
  void saysThatAViewIsBehind() throws IOException {
    table.upsert(1);
    Run.of("verify", base).exits(1, "ICEBERG: behind", "DELTA: behind");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 | \\{"add":.*\\n                 | ''                  | is not listed
          1 | \\{"remove":.*\\n              | ''                  | is not one of Hudi's current files
          1 | ("add":.*"part":")p0000000     | $1p0000001          | and should be in [p0000000]
          1 | ("add":.*"size":)              | $11                 | bytes, and the view says
          1 | (numRecords\\\\":)             | $19                 | rows, and the view says
          1 | (minValues.*?"c3\\\\":)        | $19                 | wrong statistics for `c3`
          0 | ("metaData":.*?c4\\\\.*?)long  | $1double            | Column `c4` is double
          0 | ("partitionColumns":.)"part"   | $1                  | and should be by [identity(part)]
          1 | \\{"add":                      | {"add"              | cannot be read
          """)
  void catchesAnEditedDeltaCommit(int version, String regex, String replacement, String message)
      throws IOException {
    Tables.edit(
        base.resolve("_delta_log/0000000000000000000" + version + ".json"), regex, replacement);
    Run.of("verify", base).exits(1, "ICEBERG: matches", "DELTA: DIFFERS", message);
  }

  @Test
  void catchesADeletedDeltaCommit() throws IOException {
    Files.delete(base.resolve("_delta_log/00000000000000000000.json"));
    Run.of("verify", base).exits(1, "DELTA: DIFFERS");
  }

  @Test
  void catchesADeletedManifest() throws IOException {
    Files.delete(manifest());
    Run.of("verify", base).exits(1, "ICEBERG: DIFFERS", "is missing", "DELTA: matches");
  }

  @Test
  void catchesAWrongPartitionValueInAManifest() throws IOException {
    editManifest(
        entry ->
            ((GenericRecord) ((GenericRecord) entry.get("data_file")).get("partition"))
                .put(0, "elsewhere"));
    Run.of("verify", base).exits(1, "ICEBERG: DIFFERS", "is in partition [elsewhere]");
  }

  @Test
  void catchesAHintThatLagsBehind() throws IOException {
    Files.writeString(base.resolve("metadata/version-hint.text"), "1");
    Run.of("verify", base).exits(1, "ICEBERG: DIFFERS", "is not one of Hudi's current files");
  }

  @Test
  void catchesOnlyByRowsANameMappingThatLosesAColumn() throws IOException {
    Tables.edit(base.resolve("metadata/v2.metadata.json"), "(names\\\\\":\\[\\\\\")c4", "$1gone");
    Run.of("verify", base).exits(0);
    Run.of("verify", "--rows", base)
        .exits(1, "ICEBERG: DIFFERS", "as many rows as Hudi, but other values", "DELTA: matches");
  }

  @Test
  void catchesASwappedFileOfTheSameSize() throws IOException {
    Files.copy(
        table.currentFile(1).path(),
        table.currentFile(2).path(),
        StandardCopyOption.REPLACE_EXISTING);
    Run.of("verify", base)
        .exits(1, "ICEBERG: DIFFERS", "DELTA: DIFFERS", "wrong statistics for `id`");
  }

  @Test
  void catchesADeletedDataFile() throws IOException {
    Path file = table.currentFile(2).path();
    Files.delete(file);
    Run.of("verify", base).exits(1, file.getFileName() + " is missing");
  }

  private Path manifest() throws IOException {
    String metadata = base.resolve("metadata/v2.metadata.json").toString();
    BaseTable view =
        new BaseTable(
            new StaticTableOperations(metadata, new HadoopFileIO(new Configuration())), "view");
    return Path.of(view.currentSnapshot().dataManifests(view.io()).get(0).path());
  }

  private void editManifest(Consumer<GenericRecord> edit) throws IOException {
    Path edited = folder.resolve("edited.avro");
    try (DataFileReader<GenericRecord> in =
            new DataFileReader<>(manifest().toFile(), new GenericDatumReader<>());
        DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      in.getMetaKeys().stream()
          .filter(key -> !key.startsWith("avro."))
          .forEach(key -> out.setMeta(key, in.getMeta(key)));
      out.create(in.getSchema(), edited.toFile());
      for (GenericRecord entry : in) {
        edit.accept(entry);
        out.append(entry);
      }
    }
    Files.move(edited, manifest(), StandardCopyOption.REPLACE_EXISTING);
  }
}
