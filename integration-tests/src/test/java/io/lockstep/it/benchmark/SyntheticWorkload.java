package io.lockstep.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.Spark;
import io.lockstep.it.benchmark.Meter.Work;
import io.lockstep.it.benchmark.Result.Sample;
import io.lockstep.testing.Probe;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.SyntheticTable.BaseFile;
import java.io.IOException;
import java.time.Duration;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** The trials on synthetic tables. Making the tables and their Hudi commits is never measured. */
final class SyntheticWorkload {
  private static final int WARM_UP_FILES = 1_000;
  private static final int ARCHIVE_EVERY = 10;
  private static final int ARCHIVE_KEEPS = 20;

  private final Trial trial;
  private final Probe probe = Probe.create();
  private final Configuration hadoop = probe.configuration();
  private final Meter meter = new Meter(probe);
  private final List<Subject> subjects = new ArrayList<>();
  private final List<Result> results = new ArrayList<>();

  SyntheticWorkload(Trial trial) {
    this.trial = trial;
  }

  /** The first sync, then syncs of commits, then syncs with nothing to do. */
  List<Result> syncs() throws Exception {
    Duration delay = Duration.ofMillis(trial.size(Size.DELAY_MS));
    int syncs = trial.size(Size.SYNCS);
    warmUp();
    load();
    if (syncs == 0) {
      probe.delayBy(delay);
    }
    boolean asDescribed = syncs == 0 || delay.isZero();
    measure(asDescribed ? "first sync" : "first sync, no delay", subjects.size(), Subject::load);
    if (syncs > 0) {
      subjects.get(0).syncCommits(trial.size(Size.HISTORY) + trial.size(Size.WARM_UP));
      probe.delayBy(delay);
      measure("sync of a change", syncs, subject -> subject.change(trial.size(Size.WAITING)));
      if (!isStock()) {
        measure("sync with nothing to do", 10, subject -> subject.tool::sync);
      }
    }
    probe.delayBy(Duration.ZERO);
    subjects.get(0).assertPublished();
    return results;
  }

  List<Result> freshProcesses() throws Exception {
    Subject subject = loadAndSync(trial.size(Size.WARM_UP));
    List<Sample> samples = new ArrayList<>();
    for (int i = 0; i < trial.size(Size.SYNCS); i++) {
      subject.change(1);
      samples.addAll(trial.runIn(FreshProcess.class).get(0).samples());
    }
    subject.assertPublished();
    return List.of(new Result("sync of a change in a new JVM", trial.label(), samples));
  }

  List<Result> planning() throws Exception {
    Subject subject = loadAndSync(trial.size(Size.HISTORY));
    SyntheticTable table = subject.table;
    Expression onePartition =
        Expressions.equal(SyntheticTable.PARTITION_COLUMN, table.currentFile(0).partition());
    probe.hadoopSettings().forEach(Spark.reader().conf()::set);
    probe.delayBy(Duration.ofMillis(trial.size(Size.DELAY_MS)));
    measureQuery("Iceberg plans the whole table", subject::assertPublished);
    measureQuery(
        "Iceberg plans one partition",
        () -> assertThat(Readers.planIceberg(table.base(), onePartition, hadoop)).isPositive());
    measureQuery(
        "delta-spark plans the whole table",
        () -> assertThat(Readers.planDelta(table.base())).isEqualTo(table.groupCount()));
    return results;
  }

  private void measureQuery(String work, Work query) throws Exception {
    for (int i = 0; i < trial.size(Size.WARM_UP); i++) {
      query.run();
    }
    measure(work, trial.size(Size.SYNCS), subject -> query);
  }

  private void measure(String work, int runs, Step step) throws Exception {
    meter.settle();
    List<Sample> samples = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      samples.add(meter.measure(step.prepare(subjects.get(run % subjects.size()))));
    }
    results.add(new Result(work, trial.label(), samples));
  }

  private void warmUp() throws Exception {
    Subject small = new Subject("warm-up", Math.min(WARM_UP_FILES, trial.size(Size.FILES)));
    small.load().run();
    small.syncCommits(trial.size(Size.WARM_UP));
  }

  private void load() throws IOException {
    for (int i = 0; i < trial.size(Size.TABLES); i++) {
      subjects.add(new Subject("table" + i, trial.size(Size.FILES)));
    }
  }

  private Subject loadAndSync(int commits) throws Exception {
    load();
    Subject subject = subjects.get(0);
    subject.load().run();
    subject.syncCommits(commits);
    return subject;
  }

  private boolean isStock() {
    return trial.contender().equals(Contender.STOCK);
  }

  /** Does what is not measured, and returns what is. */
  @FunctionalInterface
  private interface Step {
    Work prepare(Subject subject) throws IOException;
  }

  /** A table and what publishes it. */
  private final class Subject {
    final SyntheticTable table;
    final SyncTool tool;
    private final Publisher publisher;
    private int commits;

    Subject(String name, int files) throws IOException {
      table = SyntheticTable.create(trial.file(name), trial.shape());
      table.insert(files);
      tool = new SyncTool(trial, table.base(), probe);
      publisher = isStock() ? new StockWriters(table, probe) : (removed, added) -> tool.sync();
    }

    Work load() {
      // A view, since a list of a million files would fill the heap that is being measured.
      List<BaseFile> all =
          new AbstractList<>() {
            @Override
            public BaseFile get(int group) {
              return table.currentFile(group);
            }

            @Override
            public int size() {
              return table.groupCount();
            }
          };
      return () -> publisher.publish(List.of(), all);
    }

    /** Makes commits, each but a backlog's followed by Hudi's inline services. */
    Work change(int count) throws IOException {
      List<BaseFile> removed = new ArrayList<>();
      List<BaseFile> added = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        int[] groups = table.scattered(Math.min(trial.size(Size.COMMIT_FILES), table.groupCount()));
        Arrays.stream(groups).mapToObj(table::currentFile).forEach(removed::add);
        table.upsert(groups);
        Arrays.stream(groups).mapToObj(table::currentFile).forEach(added::add);
      }
      if (count == 1) {
        maintain();
      }
      return () -> publisher.publish(removed, added);
    }

    void syncCommits(int count) throws Exception {
      for (int i = 0; i < count; i++) {
        change(1).run();
      }
    }

    /** Keeps a tool that does nothing from winning. */
    void assertPublished() throws IOException {
      assertThat(Readers.planIceberg(table.base(), Expressions.alwaysTrue(), hadoop))
          .isEqualTo(table.groupCount());
      assertThat(table.base().resolve("_delta_log")).isNotEmptyDirectory();
    }

    private void maintain() throws IOException {
      int kept = trial.size(Size.CLEANER_COMMITS);
      if (kept > 0) {
        table.cleanKeepingCommits(kept);
      }
      if (++commits % ARCHIVE_EVERY == 0) {
        table.archive(Math.max(ARCHIVE_KEEPS, kept + 1));
      }
    }
  }
}
