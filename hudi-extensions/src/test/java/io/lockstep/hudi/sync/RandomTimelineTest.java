package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.core.config.Setting;
import io.lockstep.testing.Fault;
import io.lockstep.testing.Fault.Moment;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.SyntheticTable.PendingWrite;
import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded runs of everything that can happen to a table, in orders that nobody thought of. Syncs are
 * skipped and broken at random; each one that succeeds must leave both views right, and every
 * listed snapshot readable.
 */
class RandomTimelineTest {
  private static final int STEPS = 80;

  private final List<String> story = new ArrayList<>();
  private final Set<List<String>> states = new HashSet<>();
  private final Map<Integer, PendingWrite> pendingByGroup = new TreeMap<>();
  private final List<String> savepoints = new ArrayList<>();
  private Random random;
  private SyncedTable table;
  private SyntheticTable hudi;
  private boolean upgradable;

  /** Archiving a version 6 table reads its instants with Hudi's classes. */
  @BeforeAll
  static void trustHudisAvroModels() {
    SyntheticTableTest.trustHudisAvroModels();
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("lockstep.seeds", 8));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theViewsFollowAnyTimeline(int seed, @TempDir Path base) throws IOException {
    random = new Random(seed * 7919L);
    upgradable = seed % 2 == 0;
    table = new SyncedTable(base, TableShape.SMALL.withTableVersion(upgradable ? 6 : 9));
    table.set(Setting.GRACE_MINUTES, seed % 4 < 2 ? 0 : 60);
    table.set(Setting.RETENTION_COMMITS, seed % 3 == 0 ? 4 : 0);
    hudi = table.hudi;
    hudi.insert(8);
    try {
      for (int step = 0; step < STEPS; step++) {
        states.add(hudi.rows());
        story.add(happen());
        states.add(hudi.rows());
        maybeSync();
      }
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("After " + story, e);
    }
  }

  private String happen() throws IOException {
    int group = hudi.scattered(1)[0];
    int dice = random.nextInt(100);
    if (pendingByGroup.containsKey(group) || (dice < 15 && !pendingByGroup.isEmpty())) {
      return settle(pendingByGroup.remove(pendingByGroup.keySet().iterator().next()));
    } else if (dice < 40) {
      return "upsert " + hudi.upsert(group);
    } else if (dice < 45) {
      return "insert " + hudi.insert(2);
    } else if (dice < 52) {
      pendingByGroup.put(group, hudi.beginUpsert(group));
      return "begin " + pendingByGroup.get(group).instant();
    } else if (dice < 58) {
      return commitAndRollBack(group);
    } else if (dice < 66) {
      hudi.cleanKeepingCommits(1 + random.nextInt(4));
      return "clean by commits";
    } else if (dice < 70) {
      hudi.cleanKeepingVersions(1 + random.nextInt(2));
      return "clean by versions";
    } else if (dice < 80) {
      hudi.archive(2 + random.nextInt(3));
      return "archive";
    }
    return pendingByGroup.isEmpty() ? happenAlone(group) : "nothing";
  }

  /** What Hudi does not do beside a pending write. */
  private String happenAlone(int group) throws IOException {
    int dice = random.nextInt(100);
    if (dice < 30) {
      return "overwrite " + hudi.overwritePartition(random.nextInt(3));
    } else if (dice < 50 || savepoints.isEmpty()) {
      hudi.upsert(group);
      savepoints.add(hudi.savepoint());
      return "upsert and savepoint " + savepoints;
    } else if (dice < 70) {
      hudi.restore(savepoints.get(savepoints.size() - 1));
      return "restore";
    } else if (dice < 90 || !upgradable) {
      hudi.deleteSavepoint(savepoints.remove(random.nextInt(savepoints.size())));
      return "keep only savepoints " + savepoints;
    }
    upgradable = false;
    hudi.upgrade();
    return "upgrade";
  }

  private String settle(PendingWrite write) throws IOException {
    if (random.nextInt(4) > 0) {
      return "complete " + write.complete();
    }
    hudi.rollback(write.instant());
    return "fail " + write.instant();
  }

  private String commitAndRollBack(int group) throws IOException {
    String instant = hudi.upsert(group);
    story.add("upsert " + instant);
    states.add(hudi.rows());
    maybeSync();
    hudi.rollback(instant);
    return "roll back " + instant;
  }

  private void maybeSync() throws IOException {
    int dice = random.nextInt(100);
    if (dice < 4) {
      int victim = random.nextInt(25);
      story.add("OUTAGE at " + victim);
      table.probe.inject(Fault.outage(Moment.AFTER, request -> request.number() >= victim));
      table.trySync();
      table.probe.inject(Fault.NONE);
    } else if (dice < 45) {
      story.add("SYNC");
      table.syncAndCompare();
      assertThat(states).containsAll(table.views().icebergHistory());
    }
  }
}
