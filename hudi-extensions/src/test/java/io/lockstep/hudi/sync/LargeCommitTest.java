package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeCommitTest {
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
