package io.lockstep.cli;

import com.google.common.collect.Sets;
import io.lockstep.cli.config.Dataset;
import io.lockstep.core.run.Environment;
import io.lockstep.core.source.Backlog;
import io.lockstep.core.source.SourceGroup;
import io.lockstep.core.source.SourceTable;
import io.lockstep.core.sync.Failure;
import io.lockstep.core.sync.Table;
import io.lockstep.core.view.Target;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What a sync would publish, found by reading alone. */
final class DryRun {
  private DryRun() {}

  /**
   * One view's share.
   *
   * @param filesAdded of the source's files, over all the commits together
   * @param groupsWithLogs the groups that may need their logs merged
   */
  record Plan(
      String format, int commits, long filesAdded, long filesRemoved, long groupsWithLogs) {}

  static Answer of(Dataset dataset, boolean full) throws IOException {
    dataset.checkPartitions();
    dataset.sync().refuseIfReleased();
    Table table = dataset.sync().table();
    Environment environment = table.newEnvironment();
    SourceTable source = table.source().open(environment);
    List<Plan> plans = new ArrayList<>();
    List<Failure> failures = new ArrayList<>();
    for (Target target : table.targets()) {
      try {
        plans.add(
            plan(target.format(), target.open(table.context(target, environment)), source, full));
      } catch (IOException | RuntimeException e) {
        failures.add(new Failure(target.format(), e));
      }
    }
    List<String> lines =
        plans.stream().map(plan -> dataset.path() + ": " + describe(plan)).toList();
    return new Answer(
        dataset.path(), true, Map.of("dryRun", true, "views", plans), lines, failures);
  }

  private static Plan plan(String format, View view, SourceTable source, boolean full)
      throws IOException {
    ViewState state = view.state();
    Backlog backlog = source.since(state == null ? null : state.cursor());
    int commits = backlog.steps().stream().mapToInt(Backlog.Step::commits).sum();
    if (commits == 0 && !full) {
      return new Plan(format, 0, 0, 0, 0);
    }
    List<SourceGroup> groups = backlog.change(0, backlog.steps().size() - 1, true).groups();
    Set<String> wanted = groups.stream().map(SourceGroup::origin).collect(Collectors.toSet());
    Set<String> held = Set.copyOf(view.origins().values());
    long withLogs = groups.stream().filter(group -> group.amendments() != null).count();
    return new Plan(
        format,
        commits,
        Sets.difference(wanted, held).size(),
        Sets.difference(held, wanted).size(),
        withLogs);
  }

  private static String describe(Plan plan) {
    return "%s would get %s, +%d -%d files%s"
        .formatted(
            plan.format(),
            Words.count(plan.commits(), "commit"),
            plan.filesAdded(),
            plan.filesRemoved(),
            plan.groupsWithLogs() == 0
                ? ""
                : ", with logs in " + Words.count(plan.groupsWithLogs(), "file group"));
  }
}
