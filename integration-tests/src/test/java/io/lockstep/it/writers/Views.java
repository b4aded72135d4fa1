package io.lockstep.it.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the writers' tests do to views, and ask of them. */
final class Views {
  private Views() {}

  /** Makes every sync of the Delta view fail, until the returned file is deleted. */
  static Path blockDelta(Path table) throws IOException {
    return Files.writeString(Files.createDirectories(table).resolve("_delta_log"), "in the way");
  }

  static void assertPublished(HudiTable table, int commits) {
    assertThat(table.iceberg("snapshots").count()).as("Iceberg snapshots").isEqualTo(commits);
    assertThat(table.deltaHistory().count()).as("Delta versions").isEqualTo(commits);
  }

  static void assertRows(HudiTable table, List<String> expected) {
    assertThat(Rows.of(table.iceberg())).as("Iceberg's rows").isEqualTo(expected);
    assertThat(Rows.of(table.delta())).as("Delta's rows").isEqualTo(expected);
  }
}
