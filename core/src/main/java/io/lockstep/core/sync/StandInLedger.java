package io.lockstep.core.sync;

import io.lockstep.core.LockstepException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.parquet.Quirk;
import io.lockstep.core.view.Attempt;
import io.lockstep.core.view.Replacement;
import io.lockstep.core.view.Target.Verdict;
import io.lockstep.core.view.ViewFile;
import io.lockstep.core.view.ViewState;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which files of a view get a stand-in, and keeps the view within its budget. */
final class StandInLedger {
  private static final Logger LOG = LoggerFactory.getLogger(StandInLedger.class);

  private final OpenView open;
  private final ViewState.StandIns before;
  private final Map<String, Long> bytes;
  private final Set<Quirk> overBudget = EnumSet.noneOf(Quirk.class);
  private final Set<Quirk> announced = EnumSet.noneOf(Quirk.class);
  private final long budgetBytes;

  /** Copies that are granted but not counted yet, less those that they will replace. */
  private long reservedBytes;

  StandInLedger(OpenView open, ViewState.StandIns before, boolean revisits) {
    this.open = open;
    this.before = before;
    this.bytes = new TreeMap<>(before.bytes());
    this.budgetBytes = open.settings().get(Setting.STAND_IN_BUDGET);
    if (!revisits) {
      overBudget.addAll(before.overBudget());
    }
  }

  static String label(Quirk quirk) {
    return quirk.name().toLowerCase(Locale.ROOT);
  }

  boolean hadNoCopies() {
    return before.copyBytes() == 0;
  }

  /** The quirk that does this view's readers the most harm; null if none does any. */
  @Nullable Quirk worst(Set<Quirk> quirks) {
    return quirks.stream()
        .filter(quirk -> verdict(quirk) != Verdict.READS)
        .max(Comparator.comparing(this::verdict))
        .orElse(null);
  }

  Verdict verdict(Quirk quirk) {
    return open.outcome().target.verdict(quirk);
  }

  void beginBatch(long freedBytes) {
    reservedBytes = -freedBytes;
  }

  /**
   * Whether a file gets a stand-in. If not, it is published in place.
   *
   * @throws LockstepException if it would be misread in place, and the budget is spent
   */
  boolean grant(Quirk quirk, long sizeBytes) {
    String table = open.context().sourcePath();
    if (totals().copyBytes() + reservedBytes + sizeBytes <= budgetBytes) {
      reservedBytes += sizeBytes;
      if (!before.bytes().containsKey(label(quirk)) && announced.add(quirk)) {
        LOG.warn(
            "The {} view of {} keeps stand-ins for files that hold {}. To do without them, {}.",
            open.format(),
            table,
            quirk.cause(),
            quirk.cure());
      }
      return true;
    }
    String problem =
        "files hold %s, and their stand-ins would pass the budget of %d bytes. Raise %s, or %s"
            .formatted(quirk.cause(), budgetBytes, Setting.STAND_IN_BUDGET.key(), quirk.cure());
    if (verdict(quirk) == Verdict.MISREADS) {
      throw new LockstepException(
          "Readers would return wrong rows, so nothing was published: " + problem + ".");
    }
    if (overBudget.add(quirk)) {
      LOG.warn(
          "{} will fail on the {} view of {}: {}.",
          open.outcome().target.failingReaders(),
          open.format(),
          table,
          problem);
    }
    return false;
  }

  void count(Replacement replacement) {
    replacement.removed().forEach(file -> add(file, -file.sizeBytes()));
    replacement.added().forEach(file -> add(file, file.sizeBytes()));
  }

  ViewState.StandIns totals() {
    return new ViewState.StandIns(bytes, overBudget);
  }

  private void add(ViewFile file, long change) {
    if (file.role() != ViewFile.Role.SOURCE) {
      bytes.merge(
          Attempt.labelOf(file.path()), change, (old, more) -> old + more == 0 ? null : old + more);
    }
  }
}
