package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A commit costs what it changed. Requests are counted in the writer's file system. */
class RequestCountTest {
  private static final int COMMITS = 40;

  @TempDir Path temp;

  @Test
  void anUpsertOfTenFilesCostsTheSameAtAnySize() throws IOException {
    List<Integer> small = requestsPerCommit(5_000);
    List<Integer> large = requestsPerCommit(20_000);

    assertThat(small).allSatisfy(requests -> assertThat(requests).isLessThanOrEqualTo(60));
    assertThat(large).allSatisfy(requests -> assertThat(requests).isLessThanOrEqualTo(60));
    // Checkpoints come less often in a larger table, so the usual commit is the one to compare.
    assertThat(median(large)).isEqualTo(median(small));
  }

  @Test
  void aFirstSyncTakesAboutOneRequestAFile() throws IOException {
    SyncedTable table = new SyncedTable(temp, TableShape.LARGE);
    table.hudi.insert(1_000);

    table.sync();

    assertThat(table.probe.count()).isBetween(1, 1_100);
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void aSyncWithNothingToDoOnlyLooks(int tableVersion) throws IOException {
    SyncedTable table = new SyncedTable(temp, TableShape.SMALL.withTableVersion(tableVersion));
    table.hudi.insert(7);
    table.sync();
    table.hudi.upsert(0);
    table.sync();

    table.sync();

    assertThat(table.probe.requests())
        .hasSizeBetween(1, 4)
        .noneMatch(request -> request.kind().writes());
  }

  /** With Hudi's default cleaning and archival, and the ten files spread evenly. */
  private List<Integer> requestsPerCommit(int files) throws IOException {
    SyncedTable table = new SyncedTable(temp.resolve("t" + files), TableShape.LARGE.withColumns(4));
    table.hudi.insert(files);
    table.syncUnchecked().throwIfFailed();
    List<Integer> requests = new ArrayList<>();
    for (int commit = 0; commit < COMMITS; commit++) {
      int offset = commit;
      table.hudi.upsert(IntStream.range(0, 10).map(i -> i * files / 10 + offset).toArray());
      table.hudi.maintain();
      table.syncUnchecked().throwIfFailed();
      requests.add(table.probe.count());
    }
    return requests;
  }

  private static int median(List<Integer> counts) {
    return counts.stream().sorted().toList().get(counts.size() / 2);
  }
}
