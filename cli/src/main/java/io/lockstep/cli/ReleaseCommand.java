package io.lockstep.cli;

import com.google.common.base.Strings;
import io.lockstep.cli.config.Dataset;
import io.lockstep.cli.config.SettingOptions;
import io.lockstep.core.LockstepException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.sync.ReleasedException;
import io.lockstep.core.sync.SyncRequest;
import io.lockstep.core.sync.Table;
import io.lockstep.core.view.Target;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code lockstep release}. */
@Command(
    name = "release",
    sortOptions = false,
    description =
        "Hands one view over as an ordinary, writable table. The Hudi table and the other view end here.")
final class ReleaseCommand implements Callable<Integer> {
  @Parameters(paramLabel = "PATH", description = "The Hudi table's base path.")
  String path = "";

  @Option(
      names = "--format",
      required = true,
      paramLabel = "FORMAT",
      description = "ICEBERG or DELTA.")
  String format = "";

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask.")
  boolean yes;

  @Mixin final SettingOptions settings = new SettingOptions();
  @Mixin final Console.Options output = new Console.Options();
  private final Console console;

  ReleaseCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    Dataset whole = settings.load().open(path, Map.of(), null);
    Target target = whole.target(format);
    Dataset dataset = whole.only(target);
    try {
      dataset.sync().refuseIfReleased();
    } catch (ReleasedException released) {
      return resume(dataset, target, released);
    }
    settle(dataset);
    refuseIfUnfit(dataset, target);
    confirm(dataset, target);
    settle(dataset); // The question may have been open for long.
    dataset.sync().release(target);
    return report(dataset, target);
  }

  /** Finishes a release that was cut short. One that was not has no view left to release. */
  private int resume(Dataset dataset, Target target, ReleasedException released)
      throws IOException {
    try {
      stateOf(dataset.sync().table(), target);
    } catch (LockstepException e) {
      throw new LockstepException(Strings.nullToEmpty(released.getMessage()), e);
    }
    dataset.sync().release(target);
    return report(dataset, target);
  }

  private static void settle(Dataset dataset) throws IOException {
    Table table = dataset.sync().table();
    List<String> pending = table.source().open(table.newEnvironment()).pendingWork();
    if (!pending.isEmpty()) {
      throw new LockstepException(
          "Cannot release %s: Hudi has work pending (%s). Let it finish or roll it back, then stop the writers."
              .formatted(dataset.path(), String.join(", ", pending)));
    }
    dataset.sync().sync().throwIfFailed();
  }

  /** After a release no sync can put a view right. */
  private void refuseIfUnfit(Dataset dataset, Target target) throws IOException {
    Table table = dataset.sync().table();
    ViewState state = stateOf(table, target);
    Settings kept = state == null ? table.settings() : state.rememberedSettings();
    if (table.catalogs().isEmpty() && !kept.get(Setting.CATALOGS).isEmpty()) {
      throw new LockstepException(
          "Cannot release without the settings of catalog %s, whose entry would stay read-only. Add the writer's with --props, or --conf %s=none."
              .formatted(String.join(" and ", kept.get(Setting.CATALOGS)), Setting.CATALOGS.key()));
    }
    if (kept.get(Setting.READ_OPTIMIZED).contains(target.format())) {
      throw new LockstepException(
          "Cannot release a read-optimized view: the rows in Hudi's logs would be lost. Add --conf %s=none."
              .formatted(Setting.READ_OPTIMIZED.key()));
    }
    Answer check = VerifyCommand.verify(dataset, false, SyncRequest.INCREMENTAL.progress());
    if (!check.sound()) {
      check.lines().forEach(console::note);
      throw new LockstepException(
          "Cannot release a view that does not match Hudi. Stop the writers, and mend it until 'lockstep verify' passes.");
    }
  }

  private static @Nullable ViewState stateOf(Table table, Target target) throws IOException {
    return target.open(table.context(target, table.newEnvironment())).state();
  }

  private void confirm(Dataset dataset, Target target) throws IOException {
    console.note(
        """
        Releasing %s as an ordinary %s table cannot be undone.
          - The Hudi table and the other view end here. Stop every Hudi writer and table service first.
          - From then on the new table's engines and Hudi's cleaner could delete each other's files.
            Only a Hudi writer that has the plugin on is stopped for you.
          - Keep %s: the table's files are in there too."""
            .formatted(dataset.path(), target.format(), dataset.sync().table().ownFolder()));
    if (!yes && !console.ask("Type yes to go on: ").equalsIgnoreCase("yes")) {
      throw new LockstepException("Nothing was released. Answer yes, or pass --yes in a script.");
    }
  }

  private int report(Dataset dataset, Target target) {
    String line =
        "%s is now an ordinary %s table.".formatted(dataset.sync().table().root(), target.format());
    console.print(
        new Answer(
            dataset.path(), true, Map.of("released", target.format()), List.of(line), List.of()));
    return Answer.FINE;
  }
}
