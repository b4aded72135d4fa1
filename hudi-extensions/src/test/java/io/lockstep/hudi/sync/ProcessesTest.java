package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real processes that race or die. The timeout only ends a test that would otherwise hang. */
@Timeout(600)
class ProcessesTest {
  private final List<SyncProcess> processes = new ArrayList<>();
  private final List<List<String>> states = new ArrayList<>();
  private SyncedTable table;

  @BeforeEach
  void create(@TempDir Path base) throws IOException {
    table = new SyncedTable(base);
    table.hudi.insert(6);
    states.add(table.hudi.rows());
  }

  @AfterEach
  void stop() {
    processes.forEach(SyncProcess::close);
  }

  @Test
  void eightProcessesPublishEachCommitExactlyOnce() throws IOException {
    for (int i = 0; i < 8; i++) {
      start();
    }
    int published = syncAll();
    for (int round = 0; round < 8; round++) {
      commit(3);
      published += syncAll();
      table.assertViewsMatch();
    }

    assertThat(published).isEqualTo(2 * states.size());
    assertEachCommitIsPublishedOnce();
  }

  @Test
  void aKilledSyncLeavesNothingToRepair() throws IOException {
    table.sync();
    for (int writes : new int[] {1, 2, 3, 4, 6}) {
      commit(2);
      start().killAfterWrites(writes);

      assertThat(states).contains(table.views().icebergRows().orElseThrow());
      assertThat(states).contains(table.views().deltaRows().orElseThrow());
      table.syncAndCompare();
    }
    assertEachCommitIsPublishedOnce();
  }

  @Test
  void memoryIsNotTrustedOnceAnotherProcessHasExpiredWhatItKnew() throws IOException {
    table.sync();
    SyncProcess other = start();
    for (int i = 0; i < 130; i++) {
      commit(1);
      table.hudi.maintain();
      other.startSync();
      assertThat(other.published()).isEqualTo(2);
    }
    long version = table.views().deltaVersion();

    commit(1);
    table.syncAndCompare();

    assertThat(table.views().deltaVersion()).isEqualTo(version + 1);
  }

  private SyncProcess start() throws IOException {
    SyncProcess process = new SyncProcess(table.hudi.base());
    processes.add(process);
    return process;
  }

  private int syncAll() throws IOException {
    processes.forEach(SyncProcess::startSync);
    int published = 0;
    for (SyncProcess process : processes) {
      published += process.published();
    }
    return published;
  }

  private void commit(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      table.hudi.upsert(table.hudi.scattered(2));
      states.add(table.hudi.rows());
    }
  }

  private void assertEachCommitIsPublishedOnce() {
    Views views = table.views();
    assertThat(views.icebergHistory()).isEqualTo(states);
    assertThat(views.deltaVersion()).isEqualTo(states.size() - 1);
    for (int version = 0; version < states.size(); version++) {
      assertThat(views.deltaRowsAt(version)).isEqualTo(states.get(version));
    }
  }
}
