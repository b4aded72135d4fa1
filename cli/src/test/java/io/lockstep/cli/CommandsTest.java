package io.lockstep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockstep.testing.SyntheticTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest {
  @TempDir Path folder;
  private Path base;
  private SyntheticTable table;

  @BeforeEach
  void createTable() throws IOException {
    base = folder.resolve("orders");
    table = Tables.withSixFiles(base);
  }

  @Test
  void dryRunCountsAndWritesNothing() throws IOException {
    Run.of("sync", base).exits(0);
    table.upsert(0, 1);
    table.insert(1);
    List<Path> before = Tables.filesUnder(base);
    Run.of("sync", "--dry-run", base)
        .exits(
            0,
            "ICEBERG would get 2 commits, +3 -2 files",
            "DELTA would get 2 commits, +3 -2 files");
    assertThat(Tables.filesUnder(base)).isEqualTo(before);
  }

  @Test
  void oneTablesFailureStopsNoOther() {
    Run.of("sync", "--parallelism=1", folder.resolve("nothing"), base)
        .exits(1, "There is no Hudi table at");
    Run.of("verify", base).exits(0);
    assertThat(folder.resolve("nothing")).doesNotExist();
  }

  @Test
  void namesAMissingConnector() {
    Run.of("sync", "gs://bucket/orders").exits(2, "connector is missing", "class path");
  }

  @Test
  void publishesToATargetThatASettingNames() {
    String format = new ListingTarget().format();
    Run.of(
            "sync",
            "--conf=hoodie.lockstep.target.classes=" + ListingTarget.class.getName(),
            "--formats",
            format,
            base)
        .exits(0, format + " at", "+6 -0 files");
  }

  @Test
  void aMissingViewCountsUnlessItIsLeftOut() {
    Run.of("status", base).exits(1, "ICEBERG: not published");
    Run.of("sync", "--formats", "delta", base).exits(0);
    for (String command : List.of("status", "verify")) {
      Run.of(command, base).exits(1, "ICEBERG: not published");
      Run.of(command, "--formats", "delta", base).exits(0);
    }
  }

  @Test
  void statusShowsTheLastError() throws IOException {
    Files.writeString(
        Files.createDirectories(base.resolve("_delta_log")).resolve("00000000000000000000.json"),
        "{\"commitInfo\":{}}\n");
    Run.of("sync", base).exits(1, "not Lockstep's or XTable's");
    JsonNode status = Run.of("status", "--json", base).exits(1).json();
    assertThat(status.at("/lastError/message").asText()).contains("not Lockstep's or XTable's");
    assertThat(status.at("/failures/0/subject").asText()).isEqualTo("DELTA");
    assertThat(status.at("/views/0/lagCommits").asInt(-1)).isZero();
  }

  @Test
  void readsPropertiesAsAnEditorSavesThem() throws IOException {
    Files.writeString(
        folder.resolve("base.properties"), "hoodie.lockstep.formats.to.sync = Delta \r\n");
    Path file =
        Files.writeString(
            folder.resolve("my.properties"),
            "\uFEFFinclude=base.properties\r\nhoodie.table.name=x\r\n");
    Run.of("sync", "--props", file, base).exits(0, "DELTA at");
    assertThat(base.resolve("metadata")).doesNotExist();
    Run.of("sync", "--props", file, "--conf", "hoodie.lockstep.formats.to.sync=iceberg", base)
        .exits(0, "ICEBERG at");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --formats=icebreg                      | Did you mean 'ICEBERG'?
          --conf=hoodie.lockstep.format.to.sync=x | Did you mean 'hoodie.lockstep.formats.to.sync'?
          --conf=formats.to.sync=delta           | Did you mean 'hoodie.lockstep.formats.to.sync'?
          --props=missing.properties             | there is no such file
          --dryrun                               | --dry-run
          --metrics=9000                         | needs --watch
          --parallelism=0                        | give 1 or more
          """)
  void refusesBadUsageBeforeWriting(String option, String message) {
    assertThat(
            Run.of("sync", "--json", option, base).exits(2, message).json().path("error").asText())
        .contains(message);
    assertThat(base.resolve("metadata")).doesNotExist();
  }

  @Test
  void refusesOneFolderOfViewsForTwoTables() {
    Run.of(
            "sync",
            "--conf=hoodie.lockstep.views.path=" + folder.resolve("views"),
            base,
            folder.resolve("other"))
        .exits(2, "one table only");
  }

  @Test
  void releaseWaitsForPendingWorkAndForAYes() throws IOException {
    SyntheticTable.PendingWrite pending = table.beginUpsert(0);
    Run.of("release", base, "--format", "iceberg", "--yes")
        .exits(1, "work pending", pending.instant());
    pending.complete();
    Run.typing("no\n", "release", base, "--format", "iceberg")
        .exits(1, "cannot be undone", ".hoodie/.lockstep", "Nothing was released");
    Run.of("release", base, "--format", "iceberg").exits(1, "Nothing was released");
    Run.of("status", "--formats", "iceberg", base).exits(0, pending.instant());

    Run.typing("Yes\r\n", "release", base, "--format", "iceberg")
        .exits(0, "is now an ordinary ICEBERG table");
    for (String command : List.of("sync", "status", "verify")) {
      Run.of(command, base).exits(1, "was released as an ordinary ICEBERG table");
    }
    Run.of("release", base, "--format", "iceberg", "--yes")
        .exits(1, "was released as an ordinary ICEBERG table");
    Run.of("release", base, "--format", "delta", "--yes")
        .exits(1, "was released as an ordinary ICEBERG table");
  }

  @Test
  void releaseFinishesWhatWasCutShort() throws IOException {
    Run.of("sync", base).exits(0);
    Files.writeString(base.resolve(".hoodie/.lockstep/released"), "DELTA");
    Run.of("release", base, "--format", "delta", "--yes").exits(0);
    assertThat(base.resolve("_delta_log/00000000000000000001.json"))
        .content()
        .contains("protocol")
        .doesNotContain("lockstepReadOnlyView");
  }

  @Test
  void releaseNeedsTheSettingsOfTheViewsCatalogs() {
    String catalog = "--conf=hoodie.lockstep.catalogs=jdbc";
    String uri =
        "--conf=hoodie.lockstep.catalog.jdbc.uri=jdbc:sqlite:" + folder.resolve("catalog.db");
    Run.of("sync", catalog, uri, base).exits(0);

    Run.of("release", base, "--format", "iceberg", "--yes")
        .exits(1, "the settings of catalog jdbc");
    Run.of("release", base, "--format", "iceberg", "--yes", catalog, uri).exits(0);
  }

  @Test
  void releaseRefusesADamagedView() throws IOException {
    Run.of("sync", base).exits(0);
    Tables.edit(base.resolve("_delta_log/00000000000000000000.json"), "\\{\"add\":.*\\n", "");
    Run.of("release", base, "--format", "delta", "--yes").exits(1, "does not match Hudi");
    assertThat(base.resolve(".hoodie/.lockstep/released")).doesNotExist();
  }
}
