package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.core.config.Setting;
import io.lockstep.core.sync.Failure;
import io.lockstep.core.sync.SyncReport;
import io.lockstep.testing.Fault;
import io.lockstep.testing.Fault.Moment;
import io.lockstep.testing.Request;
import io.lockstep.testing.Request.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Through any failure of the store, views hold only rows that Hudi had together, and catch up. */
class FailureTest {
  @TempDir Path temp;

  /** A sync to break, and the commits that lead up to it. */
  enum Situation {
    FIRST_SYNC(0, 1),
    /** Two commits wait, one is due a Delta checkpoint, and a clean expires history. */
    BACKLOG(9, 2);

    final int synced;
    final int waiting;

    Situation(int synced, int waiting) {
      this.synced = synced;
      this.waiting = waiting;
    }
  }

  @ParameterizedTest
  @CsvSource({"FIRST_SYNC, BEFORE", "FIRST_SYNC, AFTER", "BACKLOG, BEFORE", "BACKLOG, AFTER"})
  void anOutageFromAnyCallOnIsSurvived(Situation situation, Moment moment) throws Exception {
    atEveryCall(
        situation,
        (run, call) -> {
          run.table.probe.inject(Fault.outage(moment, call));
          run.table.trySync();
          run.assertPromiseHolds();

          run.table.probe.inject(Fault.NONE);
          run.table.sync();
          run.assertCaughtUp();
        });
  }

  /** This includes the commit that succeeded but reported an error. */
  @ParameterizedTest
  @CsvSource({"FIRST_SYNC, AFTER", "BACKLOG, BEFORE", "BACKLOG, AFTER"})
  void aSingleFailureOfAnyCallIsRetried(Situation situation, Moment moment) throws Exception {
    atEveryCall(
        situation,
        (run, call) -> {
          run.table.probe.inject(Fault.once(moment, call));
          run.table.sync();
          run.assertCaughtUp();
        });
  }

  @Test
  void whatACrashLeftBehindIsCollected() throws IOException {
    SyncedTable table = new SyncedTable(temp);
    table.hudi.insert(4);
    table.sync();
    List<Path> before = table.ownFiles();
    table.hudi.upsert(0);
    table.probe.inject(Fault.outage(Moment.BEFORE, FailureTest::isIcebergCommit));
    assertThat(table.trySync().failures()).isNotEmpty();
    // Delta may have finished first. Failing once more makes both views forget, as a crash would.
    assertThat(table.trySync().failures()).isNotEmpty();
    List<Path> leftovers = new ArrayList<>(table.ownFiles());
    leftovers.removeIf(file -> before.contains(file) || !file.toString().endsWith(".avro"));
    assertThat(leftovers).isNotEmpty();
    for (String folder : List.of("metadata", "_delta_log")) {
      Path scratch = temp.resolve(folder).resolve(".lockstep-" + UUID.randomUUID() + ".tmp");
      Files.writeString(scratch, "half a commit");
      Files.setLastModifiedTime(scratch, FileTime.from(Instant.now().minus(Duration.ofDays(2))));
      leftovers.add(scratch);
    }

    table.probe.inject(Fault.NONE);
    table.hudi.upsert(1);
    table.syncAndCompare();

    assertThat(table.ownFiles()).doesNotContainAnyElementsOf(leftovers);
    assertThat(table.views().icebergHistory()).hasSize(3);
  }

  /** The timeout only ends a test that would otherwise hang. */
  @ParameterizedTest
  @ValueSource(strings = {"/", ".parquet", "_delta_log"})
  @Timeout(120)
  void aStalledStoreMeetsTheTimeLimit(String stalledPaths) throws IOException {
    SyncedTable table = new SyncedTable(temp);
    table.hudi.insert(4);
    table.sync();
    table.hudi.upsert(0);
    CountDownLatch release = new CountDownLatch(1);
    table.probe.inject(Fault.stall(request -> request.path().contains(stalledPaths), release));

    SyncReport report = table.set(Setting.TIMEOUT_SECONDS, 1).syncUnchecked();
    release.countDown();

    assertThatThrownBy(report::throwIfFailed).hasMessageContaining(Setting.TIMEOUT_SECONDS.key());
    table.set(Setting.TIMEOUT_SECONDS, 300).syncAndCompare();
  }

  @Test
  void oneViewsFailureDoesNotHoldTheOtherBack() throws IOException {
    SyncedTable table = new SyncedTable(temp);
    table.hudi.insert(4);
    table.sync();
    table.hudi.upsert(0);
    table.probe.inject(
        (request, moment) -> {
          if (isIcebergCommit(request)) {
            throw new IOException("Access denied");
          }
        });

    assertThat(table.trySync().failures()).extracting(Failure::subject).containsExactly("ICEBERG");
    assertThat(table.views().deltaRows()).hasValue(table.hudi.rows());

    table.probe.inject(Fault.NONE);
    table.hudi.upsert(1);
    table.syncAndCompare();
    assertThat(table.views().snapshots()).hasSize(3);
  }

  private static boolean isIcebergCommit(Request request) {
    return request.kind() == Kind.CREATE_IF_ABSENT && request.path().endsWith(".metadata.json");
  }

  /**
   * Repeats a check on equal tables, once for each call of an undisturbed sync. Parallel calls come
   * in any order, so a call is known by what it does, to which kind of file, and for which time.
   */
  private void atEveryCall(Situation situation, Check check) throws Exception {
    Run undisturbed = new Run(temp.resolve("undisturbed"), situation);
    undisturbed.table.sync();
    List<String> calls =
        undisturbed.table.probe.requests().stream().map(undisturbed::kind).toList();
    assertThat(calls).hasSizeGreaterThan(10);
    List<Callable<Void>> checks = new ArrayList<>();
    for (int i = 0; i < calls.size(); i++) {
      String kind = calls.get(i);
      int earlier = Collections.frequency(calls.subList(0, i), kind);
      Path base = temp.resolve("table" + i);
      checks.add(
          () -> {
            Run run = new Run(base, situation);
            AtomicInteger seen = new AtomicInteger();
            try {
              check.run(
                  run, call -> run.kind(call).equals(kind) && seen.getAndIncrement() == earlier);
            } catch (AssertionError | RuntimeException e) {
              throw new AssertionError("After a failure of " + kind + ", number " + earlier, e);
            }
            return null;
          });
    }
    // Side by side, because a sync sleeps between its tries.
    ExecutorService threads = Executors.newFixedThreadPool(6);
    try {
      for (Future<Void> result : threads.invokeAll(checks)) {
        result.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private interface Check {
    void run(Run run, Predicate<Request> call) throws IOException;
  }

  /** A table in a situation, with each set of rows that Hudi has had. */
  private static final class Run {
    final SyncedTable table;
    final List<List<String>> states = new ArrayList<>();

    Run(Path base, Situation situation) throws IOException {
      table = new SyncedTable(base).set(Setting.GRACE_MINUTES, 0);
      for (int commit = 0; commit < situation.synced + situation.waiting; commit++) {
        if (commit == 0) {
          table.hudi.insert(4);
        } else {
          table.hudi.upsert(commit % 4);
        }
        states.add(table.hudi.rows());
        if (commit < situation.synced) {
          table.syncUnchecked().throwIfFailed();
        }
      }
      table.hudi.cleanKeepingCommits(7);
    }

    String kind(Request request) {
      String path = request.path().substring(table.hudi.base().toString().length());
      return request.kind() + " " + path.replaceAll("[^/]*(\\.\\w+)$", "*$1");
    }

    void assertPromiseHolds() {
      table.views().icebergRows().ifPresent(rows -> assertThat(states).contains(rows));
      table.views().deltaRows().ifPresent(rows -> assertThat(states).contains(rows));
    }

    /** Each commit is there exactly once, and each listed snapshot can be read. */
    void assertCaughtUp() {
      List<List<String>> history = table.views().icebergHistory();
      assertThat(history)
          .isNotEmpty()
          .isEqualTo(states.subList(states.size() - history.size(), states.size()));
      assertThat(table.views().icebergRows()).hasValue(table.hudi.rows());
      assertThat(table.views().deltaRows()).hasValue(table.hudi.rows());
      assertThat(table.views().deltaVersion()).isEqualTo(states.size() - 1);
    }
  }
}
