package io.lockstep.core.sync;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.Backlog;
import io.lockstep.core.source.SourceChange;
import io.lockstep.core.source.SourceTable;
import io.lockstep.core.view.Attempt;
import io.lockstep.core.view.ConflictException;
import io.lockstep.core.view.Draft;
import io.lockstep.core.view.History;
import io.lockstep.core.view.Publication;
import io.lockstep.core.view.Publication.Operation;
import io.lockstep.core.view.Published;
import io.lockstep.core.view.Replacement;
import io.lockstep.core.view.Retired;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewState;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One view's next version, and the running totals of what it changes. */
final class PendingVersion implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(PendingVersion.class);

  final OpenView open;
  final Attempt attempt;
  final StandInLedger standIns;

  /** Whether to judge every file anew, in place of trusting what is published. */
  final boolean revisits;

  private final View view;
  private final boolean rebuilds;
  private final boolean keepsRows;
  private final Draft draft;
  private final Set<Long> retiredOrigins = new HashSet<>();

  private long filesAdded;
  private long filesRemoved;
  private boolean deletesRows;
  private boolean addsOrigins;
  private boolean mayBeVisible;

  PendingVersion(
      OpenView open, SourceTable source, TableModel model, SourceChange change, boolean revisits)
      throws IOException {
    this.open = open;
    this.view = open.view();
    this.attempt = new Attempt(view.nextVersion());
    this.rebuilds = open.mustRebuild(model);
    this.revisits = revisits;
    this.keepsRows =
        change.keepsRows()
            && !open.isReadOptimized()
            && !revisits
            && !rebuilds
            && !open.wantsOtherFiles();
    ViewState state = view.state();
    this.standIns =
        new StandInLedger(
            open, state == null || rebuilds ? ViewState.StandIns.NONE : state.standIns(), revisits);
    model.presented(open.settings()); // Refuses colliding names before anything is written.
    this.draft =
        view.draft(new Draft.Plan(source, attempt, model, open.settings(), rebuilds, keepsRows));
  }

  /** Comes before the additions, so that their stand-ins can have the budget that this frees. */
  void removeGroups(SourceChange change) throws IOException {
    Set<String> gone = new TreeSet<>(change.removedKeys());
    if (rebuilds) {
      view.origins().values().forEach(origin -> retiredOrigins.add(Retired.hash(origin)));
    } else if (change.whole()) {
      gone.addAll(view.origins().keySet());
      change.groups().forEach(group -> gone.remove(group.key()));
    }
    for (List<String> keys : Iterables.partition(gone, Publisher.GROUPS_PER_BATCH)) {
      apply(
          find(keys).entrySet().stream()
              .map(group -> Replacement.removal(group.getKey(), group.getValue()))
              .toList());
    }
  }

  Map<String, Published> find(Collection<String> keys) throws IOException {
    return rebuilds ? Map.of() : view.find(keys);
  }

  /** Whether this view holds each group just as {@code other} does, wherever that is plain. */
  boolean mirrors(PendingVersion other) {
    return !rebuilds
        && !other.rebuilds
        && standIns.hadNoCopies()
        && open.isReadOptimized() == other.open.isReadOptimized();
  }

  void apply(List<Replacement> batch) throws IOException {
    for (Replacement replacement : batch) {
      Published before = replacement.before();
      Published after = replacement.after();
      if (before != null && (after == null || !after.origin().equals(before.origin()))) {
        retiredOrigins.add(Retired.hash(before.origin()));
      }
      if (after != null && rebuilds) {
        addsOrigins |=
            !retiredOrigins.remove(Retired.hash(after.origin())) || !after.revision().isEmpty();
      }
      filesAdded += replacement.added().size();
      filesRemoved += replacement.removed().size();
      deletesRows |= before != null;
      standIns.count(replacement);
    }
    draft.apply(batch);
  }

  void commit(
      Backlog.Step step, String cursor, TableModel model, Expiry expiry, Set<String> savepoints)
      throws IOException {
    ViewState old = view.state();
    Map<String, String> settings = open.settings().toRemember();
    boolean unchanged = step.commits() == 0 && !rebuilds && filesAdded == 0 && !deletesRows;
    if (old != null
        && unchanged
        && old.model().equals(model)
        && open.settings().shapeLike(old.settings())) {
      view.amend(old.with(cursor, expiry.advance(open)), savepoints);
      return;
    }
    List<View.Version> history = view.history();
    long previousMillis = history.isEmpty() ? 0 : history.get(history.size() - 1).timeMillis();
    long timeMillis =
        Math.max(
            previousMillis + 1, Math.min(step.completedAtMillis(), System.currentTimeMillis()));
    boolean strandsHistory =
        open.hasMoved() || (old != null && model.columns().reusesNamesOf(old.model().columns()));
    History advanced =
        expiry.advance(
            open, new View.Version(attempt.version(), timeMillis), retiredOrigins, strandsHistory);
    ViewState state =
        new ViewState(
            ViewState.FORMAT,
            open.context().sourcePath(),
            step.commit(),
            timeMillis,
            cursor,
            settings,
            model,
            standIns.totals(),
            advanced.won(attempt));
    mayBeVisible = true;
    try {
      Set<String> readable =
          strandsHistory ? Sets.intersection(savepoints, Set.of(step.commit())) : savepoints;
      draft.commit(new Publication(state, operation(history.isEmpty()), retiredOrigins, readable));
    } catch (ConflictException e) {
      mayBeVisible = false;
      throw e;
    }
    open.outcome().published(filesAdded, rebuilds ? retiredOrigins.size() : filesRemoved);
  }

  /**
   * Deletes the attempt's files if it is certain to have lost. What is missed here is swept later.
   */
  @Override
  public void close() {
    try (draft) {
      if (!mayBeVisible && attempt.hasFiles() && !Tasks.isStall(open.outcome().failure)) {
        List<Attempt.File> lost =
            view.attemptFiles().stream().filter(file -> file.attemptId() == attempt.id()).toList();
        open.context().tasks().forEach(lost, file -> open.context().storage().delete(file.path()));
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("Left the files of a lost attempt for a later sweep", e);
    }
  }

  private Operation operation(boolean isFirst) {
    if (rebuilds && !isFirst) {
      return addsOrigins || !retiredOrigins.isEmpty() ? Operation.OVERWRITE : Operation.REPLACE;
    } else if (!deletesRows) {
      return keepsRows ? Operation.REPLACE : Operation.APPEND;
    } else if (keepsRows) {
      return Operation.REPLACE;
    }
    return filesAdded == 0 ? Operation.DELETE : Operation.OVERWRITE;
  }
}
