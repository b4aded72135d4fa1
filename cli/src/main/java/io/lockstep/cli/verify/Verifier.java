package io.lockstep.cli.verify;

import com.google.common.collect.Lists;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.run.Environment;
import io.lockstep.core.schema.SourceSchema;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.Backlog;
import io.lockstep.core.source.SourceTable;
import io.lockstep.core.sync.Failure;
import io.lockstep.core.sync.SyncRequest;
import io.lockstep.core.sync.Table;
import io.lockstep.core.view.Target;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Compares a table's views with its source. What a view holds is learnt from its format's own
 * library. Of Lockstep's stored state only the cursor, the settings and the model are used.
 */
public final class Verifier {
  private final Table table;
  private final boolean rows;
  private final SyncRequest.Progress progress;
  private final Environment environment;

  /** Views that are shaped alike share one pass over the source. */
  private final Map<List<Object>, Expected> expectations = new HashMap<>();

  public Verifier(Table table, boolean rows, SyncRequest.Progress progress) {
    this.table = table;
    this.rows = rows;
    this.progress = progress;
    this.environment = table.newEnvironment();
  }

  public List<Verdict> verify() throws IOException {
    // Views first: if the source then has no newer commit, all were seen at the same one.
    Map<String, Verdict> verdicts = new HashMap<>();
    List<Pinned> pinned = new ArrayList<>();
    for (Target target : table.targets()) {
      try {
        pinned.add(environment.tasks().call(() -> pin(target)));
      } catch (IOException | RuntimeException e) {
        verdicts.put(target.format(), unreadable(target.format(), "", e));
      }
    }
    SourceTable source = environment.tasks().call(() -> table.source().open(environment));
    for (Pinned view : pinned) {
      verdicts.put(view.format(), judge(view, source));
    }
    return table.targets().stream().map(target -> verdicts.get(target.format())).toList();
  }

  private record Pinned(
      String format, ViewContext context, @Nullable ViewState state, @Nullable ViewReader reader) {}

  private Pinned pin(Target target) throws IOException {
    ViewContext context = table.context(target, environment);
    ViewState state = target.open(context).state();
    return new Pinned(
        target.format(),
        context,
        state,
        state == null ? null : ViewReader.open(target, context).orElse(null));
  }

  private Verdict judge(Pinned view, SourceTable source) throws IOException {
    ViewState state = view.state();
    if (state == null) {
      return Verdict.of(
          view.format(),
          source.since(null).schema(0) == null ? Verdict.Result.EMPTY : Verdict.Result.ABSENT,
          "");
    }
    Backlog backlog = source.since(state.cursor());
    if (backlog.steps().stream().anyMatch(step -> step.commits() > 0)) {
      return Verdict.of(view.format(), Verdict.Result.BEHIND, state.commit());
    }
    ViewReader reader = view.reader();
    if (reader == null) {
      return Verdict.of(view.format(), Verdict.Result.UNCHECKED, state.commit());
    }
    SourceSchema schema = backlog.schema(0);
    TableModel model =
        schema == null ? state.model() : state.model().with(state.model().columns().evolve(schema));
    Settings settings = state.rememberedSettings();
    boolean withAmendments = !settings.get(Setting.READ_OPTIMIZED).contains(view.format());
    Schema presented = model.presented(settings);
    List<Object> shape = List.of(model, presented.asStruct(), withAmendments);
    Expected expected = expectations.get(shape);
    if (expected == null) {
      expected = new Expected(view.context(), model, presented, withAmendments, rows);
      expected.read(backlog.change(0, 0, true).groups(), stage(0));
      expectations.put(shape, expected);
    }
    try {
      int stage = 1 + Lists.transform(table.targets(), Target::format).indexOf(view.format());
      return new Comparison(view.context(), expected, reader, rows)
          .run(view.format(), state.commit(), stage(stage));
    } catch (IOException | RuntimeException e) {
      return unreadable(view.format(), state.commit(), e);
    }
  }

  /** The source and each view count for an equal share of the work. */
  private SyncRequest.Progress stage(int number) {
    return (done, total) ->
        progress.update(number * total + done, (table.targets().size() + 1) * total);
  }

  private static Verdict unreadable(String format, String commit, Exception cause) {
    return Verdict.of(
        format, Verdict.Result.DIFFERS, commit, new Failure("It cannot be read", cause).describe());
  }
}
