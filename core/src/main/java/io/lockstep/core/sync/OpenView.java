package io.lockstep.core.sync;

import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.run.Environment;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A view during one try of a sync.
 *
 * @param settings the given ones, over those that the view remembers
 */
record OpenView(View view, ViewContext context, Settings settings, Outcome outcome) {
  /** Opens the views side by side, leaving out those that fail. */
  static List<OpenView> openAll(Table table, List<Outcome> outcomes, Environment environment) {
    Tasks tasks = environment.tasks();
    Map<Outcome, Future<OpenView>> opening = new LinkedHashMap<>();
    outcomes.forEach(
        outcome -> opening.put(outcome, tasks.start(() -> open(table, outcome, environment))));
    List<OpenView> views = new ArrayList<>();
    opening.forEach((outcome, view) -> outcome.attempt(() -> views.add(tasks.await(view))));
    return views;
  }

  private static OpenView open(Table table, Outcome outcome, Environment environment)
      throws IOException {
    ViewContext context = table.context(outcome.target, environment);
    View view = outcome.target.open(context);
    ViewState state = view.state();
    if (state != null && !context.root().equals(context.sourcePath()) && !state.isOf(context)) {
      throw new ConfigException(
          "%s holds the views of %s. Give each table its own %s; or, if that table has moved here, delete that folder."
              .formatted(context.root(), state.source(), Setting.VIEWS_PATH.key()));
    }
    outcome.stands(state, List.of());
    return new OpenView(
        view,
        context,
        table.settingsOf(outcome.target).over(state == null ? Map.of() : state.settings()),
        outcome);
  }

  /** Acts on the views side by side. One that fails, or has failed, is left out from then on. */
  static void each(Tasks tasks, Collection<OpenView> views, Tasks.Action<OpenView> action) {
    Map<Outcome, Future<?>> running = new LinkedHashMap<>();
    views.stream()
        .filter(OpenView::isSound)
        .forEach(view -> running.put(view.outcome, tasks.start(view, action)));
    running.forEach((outcome, future) -> outcome.attempt(() -> tasks.await(future)));
  }

  static Optional<Columns> columnsOf(List<OpenView> views) {
    return views.stream()
        .map(open -> open.view.state())
        .filter(Objects::nonNull)
        .map(state -> state.model().columns())
        .findFirst();
  }

  boolean isSound() {
    return outcome.failure == null;
  }

  String format() {
    return outcome.target.format();
  }

  /** The source's cursor; null before the view's first version. */
  @Nullable String cursor() {
    ViewState state = view.state();
    return state == null ? null : state.cursor();
  }

  boolean isReadOptimized() {
    return isReadOptimized(settings);
  }

  boolean mustRebuild(TableModel model) {
    ViewState state = view.state();
    return state == null
        || hasMoved()
        || !state.model().partitionsLike(model)
        || !view.accepts(model, settings);
  }

  /** Whether the versions so far belong to another place: the table was moved, copied or purged. */
  boolean hasMoved() {
    ViewState state = view.state();
    return view.isStranded() || (state != null && !state.isOf(context));
  }

  /** Whether a changed setting calls for other files than those that are published. */
  boolean wantsOtherFiles() {
    ViewState state = view.state();
    if (state == null) {
      return true;
    }
    Settings before = state.rememberedSettings();
    return isReadOptimized(before) != isReadOptimized()
        || !before.get(Setting.STAND_IN_BUDGET).equals(settings.get(Setting.STAND_IN_BUDGET));
  }

  private boolean isReadOptimized(Settings under) {
    return under.get(Setting.READ_OPTIMIZED).contains(format());
  }
}
