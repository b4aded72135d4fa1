package io.lockstep.cli;

import io.lockstep.cli.config.Dataset;
import io.lockstep.cli.config.TableOptions;
import io.lockstep.cli.verify.Verdict;
import io.lockstep.cli.verify.Verifier;
import io.lockstep.core.sync.SyncRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code lockstep verify}. */
@Command(
    name = "verify",
    sortOptions = false,
    description = "Reads each view as a reader would, and compares it with Hudi.")
final class VerifyCommand implements Callable<Integer> {
  @Option(
      names = "--rows",
      description =
          "Compare the rows too. This reads the whole table once for Hudi and once for each view.")
  boolean rows;

  @Mixin final TableOptions tables = new TableOptions();
  @Mixin final Console.Options output = new Console.Options();
  private final Console console;

  VerifyCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    return Crew.runAll(console, tables, (dataset, progress) -> verify(dataset, rows, progress));
  }

  static Answer verify(Dataset dataset, boolean rows, SyncRequest.Progress progress)
      throws IOException {
    dataset.sync().refuseIfReleased();
    List<Verdict> verdicts = new Verifier(dataset.sync().table(), rows, progress).verify();
    List<String> lines = new ArrayList<>(List.of(dataset.path()));
    boolean sound = true;
    for (Verdict verdict : verdicts) {
      lines.add("  " + verdict.format() + ": " + describe(verdict, rows));
      verdict.differences().forEach(difference -> lines.add("    " + difference));
      sound &=
          switch (verdict.result()) {
            case SAME, EMPTY, UNCHECKED -> true;
            case ABSENT, BEHIND, DIFFERS -> false;
          };
    }
    return new Answer(
        dataset.path(), sound, Map.of("rowsCompared", rows, "views", verdicts), lines, List.of());
  }

  private static String describe(Verdict verdict, boolean rows) {
    return switch (verdict.result()) {
      case SAME ->
          "matches Hudi at %s: %s, %s %s"
              .formatted(
                  Words.commit(verdict.commit()),
                  Words.count(verdict.files(), "file"),
                  Words.count(verdict.rows(), "row"),
                  rows ? "compared" : "counted");
      case EMPTY -> "nothing to publish: the table has no columns yet";
      case ABSENT -> Words.NOT_PUBLISHED;
      case UNCHECKED -> "not checked: there is no reader for this format";
      case BEHIND ->
          "behind Hudi, at " + Words.commit(verdict.commit()) + ". Sync, then verify again.";
      case DIFFERS -> "DIFFERS from Hudi";
    };
  }
}
