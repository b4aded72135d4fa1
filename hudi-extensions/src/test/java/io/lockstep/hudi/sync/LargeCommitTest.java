package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.core.config.Setting;
import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeCommitTest {
  @Test
  void commitsOfHundredsOfFilesBringTheirCheckpointsAlong(@TempDir Path base) throws IOException {
    SyncedTable table = withFourPartCheckpoints(base);

    for (int commit = 0; commit < 14; commit++) {
      table.hudi.upsert(table.hudi.scattered(240));
      table.syncUnchecked().throwIfFailed();
    }

    assertThat(base.resolve("_delta_log"))
        .isDirectoryContaining("glob:**10.checkpoint.0000000004.0000000004.parquet");
    assertThat(table.views().deltaRows()).hasValue(table.hudi.rows());
  }

  @Test
  void aCheckpointOutlastsTheQueriesThatBeganBeforeItsSuccessorWasWhole(@TempDir Path base)
      throws IOException {
    SyncedTable table =
        withFourPartCheckpoints(base)
            .set(Setting.RETENTION_COMMITS, 3)
            .set(Setting.GRACE_MINUTES, 0);
    Path first =
        base.resolve("_delta_log/00000000000000000000.checkpoint.0000000001.0000000004.parquet");
    Path last =
        base.resolve("_delta_log/00000000000000000010.checkpoint.0000000004.0000000004.parquet");

    for (int commit = 0; commit < 40 && !Files.exists(last); commit++) {
      table.hudi.upsert(0);
      table.syncUnchecked().throwIfFailed();
    }
    assertThat(List.of(first, last)).allMatch(Files::exists);

    for (int commit = 0; commit < 5; commit++) {
      table.hudi.upsert(0);
      table.syncUnchecked().throwIfFailed();
    }
    assertThat(first).doesNotExist();
  }

  private static SyncedTable withFourPartCheckpoints(Path base) throws IOException {
    SyncedTable table = new SyncedTable(base, TableShape.SMALL.withFilesPerPartition(100));
    table.hudi.insert(4_100);
    table.syncUnchecked().throwIfFailed();
    return table;
  }

  @Test
  void aCommitTooLargeForMemoryIsCheckpointedWhole(@TempDir Path base) throws IOException {
    SyncedTable table =
        new SyncedTable(base, TableShape.SMALL.withColumns(20).withFilesPerPartition(100));
    table.hudi.insert(16_500);
    Path commit = base.resolve("_delta_log/00000000000000000000.json");

    table.syncUnchecked().throwIfFailed();

    assertThat(Files.size(commit)).isGreaterThan(16L << 20);
    assertThat(base.resolve("_delta_log"))
        .isDirectoryContaining("glob:**.checkpoint.0000000016.0000000016.parquet");
    assertThat(table.views().deltaRows()).hasValue(table.hudi.rows());
  }
}
