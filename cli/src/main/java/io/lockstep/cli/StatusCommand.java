package io.lockstep.cli;

import io.lockstep.cli.config.Dataset;
import io.lockstep.cli.config.TableOptions;
import io.lockstep.core.catalog.CatalogPosition;
import io.lockstep.core.parquet.Quirk;
import io.lockstep.core.sync.LastError;
import io.lockstep.core.sync.TableStatus;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code lockstep status}. */
@Command(
    name = "status",
    sortOptions = false,
    description = "Says how fresh each view and catalog is. It writes nothing.")
final class StatusCommand implements Callable<Integer> {
  @Mixin final TableOptions tables = new TableOptions();
  @Mixin final Console.Options output = new Console.Options();
  private final Console console;

  StatusCommand(Console console) {
    this.console = console;
  }

  /**
   * One view, as it is printed.
   *
   * @param oldestVersionAt when the oldest version that can be read was committed; null if none can
   * @param standInBytes by reason
   * @param overBudget the reasons for which files are in place although some readers fail on them
   */
  record OfView(
      String format,
      boolean published,
      String commit,
      int lagCommits,
      long lagMillis,
      int versionsKept,
      @Nullable String oldestVersionAt,
      Map<String, Long> standInBytes,
      List<String> overBudget,
      Map<String, CatalogPosition> catalogs) {
    static OfView of(TableStatus.OfView view) {
      List<View.Version> history = view.history();
      return new OfView(
          view.format(),
          !view.commit().isEmpty() || !history.isEmpty(),
          view.commit(),
          view.lagCommits(),
          view.lagMillis(),
          history.size(),
          history.isEmpty() ? null : Words.time(history.get(0).timeMillis()),
          view.standIns().bytes(),
          view.standIns().overBudget().stream()
              .map(quirk -> quirk.name().toLowerCase(Locale.ROOT))
              .sorted()
              .toList(),
          view.catalogs());
    }
  }

  @Override
  public Integer call() {
    return Crew.runAll(console, tables, (dataset, progress) -> status(dataset));
  }

  private static Answer status(Dataset dataset) throws IOException {
    TableStatus status = dataset.sync().status();
    List<OfView> views = status.views().stream().map(OfView::of).toList();
    List<String> lines = new ArrayList<>(List.of(status.table()));
    views.forEach(view -> lines.addAll(describe(view, dataset)));
    boolean sound = status.lastError() == null && views.stream().allMatch(StatusCommand::isFresh);
    Map<String, @Nullable Object> facts = new HashMap<>();
    facts.put("views", views);
    facts.put("lastError", null);
    LastError error = status.lastError();
    if (error != null) {
      lines.add(
          "  The last sync failed at " + Words.time(error.atMillis()) + ": " + error.message());
      facts.put(
          "lastError", Map.of("at", Words.time(error.atMillis()), "message", error.message()));
    }
    return new Answer(status.table(), sound, facts, lines, status.failures());
  }

  private static boolean isFresh(OfView view) {
    return view.lagCommits() == 0
        && view.catalogs().values().stream()
            .allMatch(at -> Objects.equals(at.versionsBehind(), 0L));
  }

  private static List<String> describe(OfView view, Dataset dataset) {
    String lag =
        view.lagCommits() == 0
            ? "up to date"
            : Words.count(view.lagCommits(), "commit")
                + " and "
                + Words.duration(view.lagMillis())
                + " behind";
    List<String> lines = new ArrayList<>();
    lines.add(
        "  "
            + view.format()
            + ": "
            + (view.published()
                ? "at " + Words.commit(view.commit()) + ", " + lag
                : Words.NOT_PUBLISHED));
    if (view.oldestVersionAt() != null) {
      lines.add(
          "    history: "
              + Words.count(view.versionsKept(), "version")
              + " since "
              + view.oldestVersionAt());
    }
    new TreeMap<>(view.standInBytes())
        .forEach(
            (reason, bytes) ->
                lines.add("    stand-ins: " + Words.bytes(bytes) + " for " + explain(reason)));
    for (String reason : view.overBudget()) {
      lines.add(
          "    past the stand-in budget: "
              + dataset.target(view.format()).failingReaders()
              + " will fail on "
              + explain(reason));
    }
    view.catalogs()
        .forEach(
            (name, at) ->
                lines.add(
                    "    catalog "
                        + name
                        + ": "
                        + at.table()
                        + " "
                        + describe(at.versionsBehind())));
    return lines;
  }

  private static String describe(@Nullable Long versionsBehind) {
    if (versionsBehind == null) {
      return "is not registered";
    }
    return versionsBehind == 0
        ? "is up to date"
        : "is " + Words.count(versionsBehind, "version") + " behind";
  }

  private static String explain(String reason) {
    if (reason.equals(ViewState.StandIns.AMENDED)) {
      return "rows that are only in logs; compaction ends that";
    }
    Quirk quirk = Quirk.valueOf(reason.toUpperCase(Locale.ROOT));
    return "files with " + quirk.cause() + "; to end that, " + quirk.cure();
  }
}
