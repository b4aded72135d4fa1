package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A commit costs what it changed. Requests are counted in the writer's file system. */
class RequestCountTest {
  private static final int COMMITS = 110;

  @TempDir Path temp;

  @Test
  void anUpsertOfTenFilesCostsTheSameAtAnySize() throws IOException {
    List<Integer> small = requestsPerCommit(5_000);
    List<Integer> large = requestsPerCommit(20_000);

    for (List<Integer> requests : List.of(small, large)) {
      // A few commits pay for several kinds of periodic upkeep at once.
      assertThat(requests).filteredOn(count -> count > 60).hasSizeLessThanOrEqualTo(COMMITS / 25);
      assertThat(Collections.max(requests)).isLessThanOrEqualTo(65);
    }
    // Checkpoints come less often in a larger table, so it is the commits without one that compare.
    assertThat(large.subList(0, 9)).isEqualTo(small.subList(0, 9));
    assertThat(Collections.min(large.subList(20, COMMITS)))
        .isLessThanOrEqualTo(Collections.min(small.subList(20, COMMITS)));
  }

  @Test
  void trimmingTheDeltaLogKeepsUpWithCommitsThatHaveNoRequestsToSpare() throws IOException {
    SyncedTable table = new SyncedTable(temp, TableShape.LARGE.withColumns(4));
    table.hudi.insert(50);
    for (int commit = 0; commit < 200; commit++) {
      table.hudi.upsert(table.hudi.scattered(11));
      table.hudi.maintain();
      table.syncUnchecked().throwIfFailed();
    }

    assertThat(temp.resolve("_delta_log").toFile().list()).hasSizeLessThan(45);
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
}
