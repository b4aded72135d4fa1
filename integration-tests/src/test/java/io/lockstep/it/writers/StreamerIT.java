package io.lockstep.it.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.Child;
import io.lockstep.it.HudiTable;
import io.lockstep.it.Rows;
import io.lockstep.it.Streamer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StreamerIT {
  private static final List<String> INSERT = List.of("--op", "INSERT");
  private static final List<String> SYNC_TOOL_ONLY =
      List.of(
          "--enable-sync",
          "--sync-tool-classes",
          HudiTable.SYNC_TOOL,
          "--hoodie-conf",
          HudiTable.INIT_CALLBACKS + "=");

  @TempDir private Path folder;

  @Test
  void aSingleRunWithTheExampleThenContinuousRoundsWithTheSyncTool() throws IOException {
    Streamer streamer = new Streamer(folder).addTrip(1, "Oslo", 12.5).addTrip(2, "Lima", 8);
    streamer.run(List.of()).assertSucceeded();
    Views.assertPublished(streamer.table().assertViewsMatch(), 1);

    streamer.addTrip(1, "Oslo", 14).addTrip(3, "Pune", 5);
    streamer.run(flags(Streamer.CONTINUOUS, SYNC_TOOL_ONLY)).assertSucceeded();

    Views.assertPublished(streamer.table().assertViewsMatch("fare > 13"), 3);
    assertThat(streamer.table().hudi().count()).isEqualTo(3);
  }

  @Test
  void aFailedSyncEndsAContinuousRunOnlyOnRequestAndRepeatsNoRound() throws IOException {
    Streamer streamer = new Streamer(folder);
    HudiTable table = streamer.addTrip(1, "Oslo", 1).table();
    streamer.run(flags(INSERT, List.of("--hoodie-conf", HudiTable.INIT_CALLBACKS + "=")));
    streamer.addTrip(2, "Oslo", 2).addTrip(3, "Oslo", 3).addTrip(4, "Oslo", 4);
    Path obstacle = Views.blockDelta(streamer.basePath());

    List<String> fail = List.of("--hoodie-conf", "hoodie.lockstep.on.failure=fail");
    Child failed = streamer.run(flags(Streamer.CONTINUOUS, INSERT, fail));
    assertThat(failed.exitCode()).as(failed.output()).isEqualTo(1);
    assertThat(failed.output()).contains("DELTA");
    assertThat(table.hudi().count()).isEqualTo(2);

    Child continued = streamer.run(flags(Streamer.CONTINUOUS, INSERT)).assertSucceeded();
    assertThat(continued.output()).containsPattern("ERROR .*could not publish.*DELTA");
    assertThat(Rows.of(table.iceberg().select("id")))
        .containsExactly("{id=1}", "{id=2}", "{id=3}", "{id=4}");

    Files.delete(obstacle);
    table.sync().assertViewsMatch();
  }

  @SafeVarargs
  private static List<String> flags(List<String>... groups) {
    return Stream.of(groups).flatMap(List::stream).toList();
  }
}
