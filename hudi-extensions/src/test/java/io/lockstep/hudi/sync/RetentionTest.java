package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.core.config.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetentionTest {
  private SyncedTable table;

  @BeforeEach
  void create(@TempDir Path base) throws IOException {
    table = new SyncedTable(base);
  }

  @Test
  void versionsOlderThanTheConfiguredHoursExpire() throws IOException {
    table.set(Setting.RETENTION_HOURS, 3);
    table.hudi.backdate(Duration.ofHours(9));
    table.hudi.insert(4);
    table.sync();
    List<List<String>> states = new ArrayList<>();
    for (int minutesAgo : new int[] {300, 185, 175, 60, 0}) {
      table.hudi.backdate(Duration.ofMinutes(minutesAgo));
      states.add(upsertAndSync());
    }

    assertThat(table.views().icebergHistory()).isEqualTo(states.subList(2, 5));
    assertThat(table.views().deltaRowsAt(3)).isEqualTo(states.get(2));
  }

  @Test
  void theNewestVersionOutlivesAnyRetention() throws IOException {
    table.set(Setting.RETENTION_HOURS, 1);
    table.hudi.backdate(Duration.ofDays(30));
    table.hudi.insert(4);
    table.sync();
    upsertAndSync();

    table.syncAndCompare();
    assertThat(table.views().snapshots()).hasSize(1);
  }

  @Test
  void aCapOnCommitsTrimsBothFormats() throws IOException {
    table.set(Setting.RETENTION_COMMITS, 3).set(Setting.GRACE_MINUTES, 0);
    table.hudi.insert(4);
    table.sync();
    List<List<String>> states = new ArrayList<>();
    for (int i = 0; i < 35; i++) {
      states.add(upsertAndSync());
    }

    assertThat(table.views().icebergHistory()).isEqualTo(states.subList(32, 35));
    assertThat(table.views().deltaRowsAt(33)).isEqualTo(states.get(32));
    assertThat(table.hudi.base().resolve("_delta_log/%020d.json".formatted(5))).doesNotExist();
  }

  @Test
  void aQueryThatIsPlanningSurvivesTheExpiryOfItsSnapshot() throws IOException {
    table.set(Setting.RETENTION_COMMITS, 1);
    table.hudi.insert(4);
    table.sync();
    List<String> rows = table.hudi.rows();
    TableScan running = table.views().iceberg().newScan();

    upsertAndSync();
    upsertAndSync();

    assertThat(table.views().snapshots()).hasSize(1);
    assertThat(table.views().rows(running)).isEqualTo(rows);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noListedSnapshotPointsAtACleanedFile(boolean byVersions) throws IOException {
    table.hudi.insert(6);
    table.sync();
    List<List<String>> states = new ArrayList<>(List.of(table.hudi.rows()));
    for (int i = 0; i < 12; i++) {
      if (i == 7) {
        table.hudi.overwritePartition(1);
      } else {
        table.hudi.upsert(table.hudi.scattered(2));
      }
      states.add(table.hudi.rows());
      if (i % 2 == 0) {
        table.sync(); // The clean then comes alone, as a standalone cleaner's does.
      }
      if (byVersions) {
        table.hudi.cleanKeepingVersions(2);
      } else {
        table.hudi.cleanKeepingCommits(3);
      }
      table.sync();

      List<List<String>> history = table.views().icebergHistory();
      assertThat(history).isEqualTo(states.subList(states.size() - history.size(), states.size()));
      assertThat(history).hasSizeGreaterThanOrEqualTo(byVersions ? 1 : Math.min(3, i + 2));
    }
  }

  @Test
  void aSavepointIsATagForAsLongAsItLasts() throws IOException {
    table.set(Setting.RETENTION_COMMITS, 2).set(Setting.GRACE_MINUTES, 0);
    table.hudi.insert(4);
    table.sync();
    List<String> saved = upsertAndSync();
    String savepoint = table.hudi.savepoint();
    table.sync();
    for (int i = 0; i < 5; i++) {
      table.hudi.upsert(0, 1, 2, 3);
      table.hudi.cleanKeepingCommits(1);
      table.sync();
    }

    Table iceberg = table.views().iceberg();
    List<String> tags = iceberg.refs().keySet().stream().filter(n -> !n.equals("main")).toList();
    assertThat(tags).singleElement().asString().contains(savepoint);
    assertThat(table.views().rows(iceberg.newScan().useRef(tags.get(0)))).isEqualTo(saved);

    table.hudi.deleteSavepoint(savepoint);
    table.hudi.cleanKeepingCommits(1);
    table.syncAndCompare();
    assertThat(table.views().iceberg().refs()).containsOnlyKeys("main");
    assertThat(table.views().icebergHistory()).isNotEmpty().doesNotContain(saved);
  }

  @Test
  void metadataStaysBoundedOverThousandsOfCommits() throws IOException {
    table.hudi.insert(12);
    commitAndSync(500);
    int files = table.ownFiles().size();
    long bytes = ownBytes();

    commitAndSync(1_500);

    table.assertViewsMatch();
    assertThat(table.views().deltaVersion()).isEqualTo(1_999);
    assertThat(table.ownFiles()).hasSizeLessThan(files * 5 / 4);
    assertThat(ownBytes()).isLessThan(bytes * 5 / 4);
  }

  private void commitAndSync(int commits) throws IOException {
    for (int i = 0; i < commits; i++) {
      table.hudi.upsert(table.hudi.scattered(2));
      table.hudi.maintain();
      table.syncUnchecked().throwIfFailed();
    }
  }

  private long ownBytes() throws IOException {
    return table.ownFiles().stream().mapToLong(file -> file.toFile().length()).sum();
  }

  private List<String> upsertAndSync() throws IOException {
    table.hudi.upsert(table.hudi.scattered(1));
    table.sync();
    return table.hudi.rows();
  }
}
