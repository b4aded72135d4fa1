package io.lockstep.it.benchmark;

import io.lockstep.it.Child;
import io.lockstep.it.Project;
import io.lockstep.it.benchmark.Result.Sample;
import io.lockstep.testing.SyntheticTable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/**
 * Whole runs of {@code bin/lockstep} over synthetic tables that one dataset file names. Only time
 * is measured, from the start of the process to its end.
 */
final class CommandLineWorkload {
  private static final String DATASETS = "datasets.yaml";

  private final Trial trial;
  private final List<SyntheticTable> tables = new ArrayList<>();

  CommandLineWorkload(Trial trial) {
    this.trial = trial;
  }

  List<Result> run() throws IOException {
    load();
    List<Sample> first = List.of(time("sync"));
    List<Sample> changes = new ArrayList<>();
    for (int i = 0; i < trial.size(Size.SYNCS); i++) {
      for (SyntheticTable table : tables) {
        table.upsert(table.scattered(Math.min(trial.size(Size.COMMIT_FILES), table.groupCount())));
        table.maintain();
      }
      changes.add(time("sync"));
    }
    // The first status saves the classes that make later ones start faster.
    time("status");
    return List.of(
        new Result("first sync", trial.label(), first),
        new Result("sync of a change", trial.label(), changes),
        new Result("status", trial.label(), List.of(time("status"))),
        new Result("verify", trial.label(), List.of(time("verify"))));
  }

  private void load() throws IOException {
    StringBuilder datasets =
        new StringBuilder("sourceFormat: HUDI\ntargetFormats: [ICEBERG, DELTA]\ndatasets:\n");
    for (int i = 0; i < trial.size(Size.TABLES); i++) {
      SyntheticTable table = SyntheticTable.create(trial.file("table" + i), trial.shape());
      table.insert(trial.size(Size.FILES));
      tables.add(table);
      datasets.append("  - {tableBasePath: table%d, tableName: table%<d}\n".formatted(i));
    }
    Files.writeString(trial.file(DATASETS), datasets);
  }

  private Sample time(String command) {
    List<String> words = new ArrayList<>();
    words.addAll(List.of(Project.file("bin/lockstep").toString(), command, "-d", DATASETS));
    trial.properties().forEach((key, value) -> words.addAll(List.of("--conf", key + "=" + value)));
    ProcessBuilder builder = new ProcessBuilder(words).directory(trial.file("").toFile());
    builder.environment().remove("CLASSPATH");
    builder.environment().put("LOCKSTEP_CACHE", trial.file("cache").toString());
    long start = System.nanoTime();
    Child.run(builder).assertSucceeded();
    return new Sample((System.nanoTime() - start) / 1e6, 0, 0, 0, 0);
  }
}
