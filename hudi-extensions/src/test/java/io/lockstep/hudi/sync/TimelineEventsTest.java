package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.core.config.Setting;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.SyntheticTable.PendingWrite;
import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever happens on Hudi's timeline, the next sync catches up. */
class TimelineEventsTest {
  @TempDir Path temp;

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void eachCommitBecomesOneVersionAtItsCompletionTime(int tableVersion) throws IOException {
    SyncedTable table = newTable(tableVersion);
    List<List<String>> states = new ArrayList<>(List.of(table.hudi.rows()));
    String upsert = table.hudi.upsert(0, 5);
    states.add(table.hudi.rows());
    table.hudi.overwritePartition(1);
    states.add(table.hudi.rows());
    table.hudi.insert(2);
    states.add(table.hudi.rows());

    table.syncAndCompare();

    Views views = table.views();
    Instant completed = table.hudi.completionTime(upsert);
    assertThat(views.icebergHistory()).isEqualTo(states);
    assertThat(views.snapshots().get(1).timestampMillis()).isEqualTo(completed.toEpochMilli());
    assertThat(views.deltaVersion()).isEqualTo(3);
    assertThat(views.deltaRowsAt(completed)).isEqualTo(states.get(1));
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void anOlderRequestThatCompletesLaterIsNotLost(int tableVersion) throws IOException {
    SyncedTable table = newTable(tableVersion);
    PendingWrite slowest = table.hudi.beginUpsert(0);
    PendingWrite slow = table.hudi.beginInsert(2);
    table.hudi.upsert(1);
    table.syncAndCompare();

    slow.complete();
    table.syncAndCompare();
    table.hudi.upsert(2);
    slowest.complete();
    table.syncAndCompare();

    // Version 6 records no completion times, so its last two commits are published as one.
    assertThat(table.views().snapshots()).hasSize(tableVersion == 6 ? 4 : 5);
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void aFirstSyncLeavesOutPendingWritesAndReplacedGroups(int tableVersion) throws IOException {
    SyncedTable table = new SyncedTable(temp, TableShape.SMALL.withTableVersion(tableVersion));
    table.hudi.insert(7);
    table.hudi.upsert(0);
    table.hudi.archive(1);
    table.hudi.overwritePartition(1);
    PendingWrite pending = table.hudi.beginUpsert(0, 6);
    table.hudi.beginInsert(4);
    table.hudi.upsert(1);
    table.syncAndCompare();

    pending.complete();
    table.syncAndCompare();
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void aRolledBackCommitLeavesTheViews(int tableVersion) throws IOException {
    SyncedTable table = newTable(tableVersion);
    String failed = table.hudi.beginUpsert(0).instant();
    table.syncAndCompare();
    table.hudi.rollback(failed);
    table.syncAndCompare();

    String published = table.hudi.overwritePartition(0);
    table.syncAndCompare();
    table.hudi.rollback(published);
    table.syncAndCompare();

    assertThat(table.views().icebergHistory()).last().isEqualTo(table.hudi.rows());
  }

  @ParameterizedTest
  @CsvSource({"6, false", "6, true", "9, false", "9, true"})
  void aRestoreTakesTheViewsBack(int tableVersion, boolean writeBeforeSync) throws IOException {
    SyncedTable table = newTable(tableVersion);
    String savepoint = table.hudi.savepoint();
    table.hudi.upsert(0, 1);
    table.hudi.overwritePartition(1);
    table.hudi.insert(3);
    table.syncAndCompare();

    table.hudi.restore(savepoint);
    if (writeBeforeSync) {
      table.hudi.upsert(1, 4);
    }
    table.syncAndCompare();

    assertThat(table.views().icebergHistory()).last().isEqualTo(table.hudi.rows());
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void archivalMayPassTheCursor(int tableVersion) throws IOException {
    SyncedTable table = newTable(tableVersion);
    table.hudi.overwritePartition(1);
    table.hudi.upsert(0);
    table.hudi.insert(2);
    for (int i = 0; i < 4; i++) {
      table.hudi.upsert(1);
    }
    table.hudi.cleanKeepingCommits(1);
    table.hudi.archive(2);

    table.syncAndCompare();

    assertThat(table.views().icebergHistory()).last().isEqualTo(table.hudi.rows());
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void aLateCommitMayBeArchivedBeforeItIsSeen(int tableVersion) throws IOException {
    SyncedTable table = newTable(tableVersion);
    PendingWrite late = table.hudi.beginUpsert(0);
    table.hudi.upsert(1);
    table.syncAndCompare();

    late.complete();
    table.hudi.upsert(2);
    table.hudi.archive(2);
    table.syncAndCompare();
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void aRestoreIsNoticedAfterItsCommitsSuccessorsAreArchived(int tableVersion) throws IOException {
    SyncedTable table = newTable(tableVersion);
    String savepoint = table.hudi.savepoint();
    table.hudi.upsert(0);
    table.syncAndCompare();

    table.hudi.restore(savepoint);
    table.hudi.deleteSavepoint(savepoint);
    table.hudi.upsert(1);
    table.hudi.upsert(2);
    table.hudi.archive(2);
    table.syncAndCompare();
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void archivalMayPassACursorThatASavepointKeepsOnTheTimeline(int tableVersion) throws IOException {
    SyncedTable table = newTable(tableVersion);
    table.hudi.savepoint();
    for (int group = 0; group < 4; group++) {
      table.hudi.upsert(group);
    }
    table.hudi.archiveBeyondSavepoints(2);

    table.syncAndCompare();
  }

  @Test
  void anUpgradeBetweenSyncsKeepsHistory() throws IOException {
    SyncedTable table = newTable(6);
    table.hudi.upsert(0);
    table.hudi.upgrade();
    table.hudi.upsert(1);

    table.syncAndCompare();

    assertThat(table.views().snapshots()).hasSize(3);
  }

  @Test
  void aTableThatIsWipedAndMadeAgainStartsAfresh() throws IOException {
    SyncedTable old = newTable(9);
    old.hudi.upsert(0);
    old.sync();
    FileUtil.fullyDelete(old.hudi.base().toFile());

    SyncedTable again = new SyncedTable(old.hudi.base());
    again.hudi.insert(2);
    again.syncAndCompare();

    assertThat(again.views().snapshots()).hasSize(1);
  }

  @Test
  void aTableThatIsMadeAgainUnderViewsElsewhereReplacesTheirRows() throws IOException {
    Path base = temp.resolve("table");
    SyncedTable old = new SyncedTable(base).set(Setting.VIEWS_PATH, temp.resolve("views"));
    old.hudi.insert(7);
    old.syncAndCompare();
    FileUtil.fullyDelete(base.toFile());

    SyncedTable again = new SyncedTable(base).set(Setting.VIEWS_PATH, temp.resolve("views"));
    again.hudi.insert(2);
    again.syncAndCompare();

    assertThat(again.views().icebergHistory()).containsExactly(again.hudi.rows());
  }

  @Test
  void aMovedTableIsPublishedAtItsNewPath() throws IOException {
    SyncedTable table = newTable(9);
    table.hudi.upsert(0);
    table.sync();

    table.hudi.continueAt(Files.move(table.hudi.base(), temp.resolve("moved here")));
    table.syncAndCompare();
    table.hudi.upsert(1);
    table.syncAndCompare();

    assertThat(table.views().icebergHistory()).last().isEqualTo(table.hudi.rows());
  }

  @Test
  void aCopyNeverTouchesItsOriginal() throws IOException {
    SyncedTable table = newTable(9).set(Setting.GRACE_MINUTES, 0);
    table.hudi.upsert(0);
    table.sync();
    Path original = table.hudi.base();
    Views originalViews = table.views();
    List<List<String>> history = originalViews.icebergHistory();
    Path copy = temp.resolve("copy");
    try (Stream<Path> files = Files.walk(original)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(original.relativize(file)));
      }
    }

    table.hudi.continueAt(copy);
    for (int i = 0; i < 3; i++) {
      table.hudi.upsert(0, 1);
      table.hudi.cleanKeepingVersions(1);
      table.syncAndCompare();
      assertThat(table.probe.requests())
          .noneMatch(request -> request.kind().writes() && !request.path().startsWith(copy + "/"));
    }

    assertThat(originalViews.icebergHistory()).isEqualTo(history);
    FileUtil.fullyDelete(original.toFile());
    table.assertViewsMatch();
  }

  /** As a compaction does that was planned before the overwrite. */
  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void aWriteThatEndsAfterAnOverwriteDoesNotBringItsGroupBack(int tableVersion) throws IOException {
    SyncedTable table = newTable(tableVersion);
    SyntheticTable.PendingWrite slow = table.hudi.beginUpsert(0, 4);
    table.hudi.overwritePartition(0);
    table.syncAndCompare();

    slow.complete();

    table.syncAndCompare();
  }

  @Test
  void anOverwriteWhoseFileIsStillEmptyWaits() throws IOException {
    SyncedTable table = newTable(6);
    List<String> before = table.hudi.rows();
    Path file =
        table.hudi.base().resolve(".hoodie/" + table.hudi.overwritePartition(0) + ".replacecommit");
    byte[] content = Files.readAllBytes(file);
    Files.write(file, new byte[0]);

    assertThatThrownBy(table::sync).hasMessageContaining("still being written");
    assertThat(table.views().icebergRows()).hasValue(before);

    Files.write(file, content);
    table.syncAndCompare();
  }

  private SyncedTable newTable(int tableVersion) throws IOException {
    SyncedTable table =
        new SyncedTable(temp.resolve("table"), TableShape.SMALL.withTableVersion(tableVersion));
    table.hudi.insert(7);
    table.syncAndCompare();
    return table;
  }
}
