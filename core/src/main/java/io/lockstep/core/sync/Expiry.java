package io.lockstep.core.sync;

import static java.util.Objects.requireNonNullElse;

import io.lockstep.core.config.Setting;
import io.lockstep.core.view.History;
import io.lockstep.core.view.Retired;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Decides which versions of a view expire.
 *
 * @param cleaned the origins of the files that the source has deleted since the view last looked
 * @param breaksHistory whether other files of older versions may be gone too
 */
record Expiry(Set<String> cleaned, boolean breaksHistory) {
  /** A running query gets at most as many commits as Hudi's cleaner gives it by default. */
  private static final int GRACE_VERSIONS = 10;

  private static final int VERSIONS_READ_AT_ONCE = 16;

  /** The view's history when no version is added. */
  History advance(OpenView open) throws IOException {
    List<View.Version> versions = open.view().history();
    return advance(
        open,
        versions,
        breaksHistory ? open.view().nextVersion() - 1 : lastBrokenBy(open, hashes()));
  }

  /**
   * The view's history with one more version.
   *
   * @param strandsHistory whether that version makes the older ones unreadable
   */
  History advance(
      OpenView open, View.Version next, Set<Long> retiredOrigins, boolean strandsHistory)
      throws IOException {
    List<View.Version> versions = new ArrayList<>(open.view().history());
    versions.add(next);
    Set<Long> gone = hashes();
    boolean all =
        strandsHistory || breaksHistory || gone.stream().anyMatch(retiredOrigins::contains);
    return advance(open, versions, all ? next.number() : lastBrokenBy(open, gone));
  }

  /** Versions before {@code unbroken} cannot be read anyway, so their files get no grace. */
  private static History advance(OpenView open, List<View.Version> versions, long unbroken) {
    ViewState state = open.view().state();
    // What came before Lockstep's first version at this path is not ours to collect.
    History stored = state == null || open.hasMoved() ? null : state.history();
    History old = requireNonNullElse(stored, History.NONE);
    if (versions.isEmpty()) {
      return old;
    }
    long now = System.currentTimeMillis();
    long newest = versions.get(versions.size() - 1).number();
    long cutoff = now - TimeUnit.HOURS.toMillis(open.settings().get(Setting.RETENTION_HOURS));
    long byAge =
        versions.stream()
            .filter(v -> v.timeMillis() > cutoff)
            .findFirst()
            .map(View.Version::number)
            .orElse(newest);
    int cap = open.settings().get(Setting.RETENTION_COMMITS);
    long byCount =
        cap > 0 && versions.size() > cap ? versions.get(versions.size() - cap).number() : 0;
    long floor = Math.max(Math.max(old.floor(), unbroken), Math.max(byAge, byCount));

    List<History.Expiry> waiting = new ArrayList<>(old.waiting());
    if (floor > old.floor()) {
      waiting.add(new History.Expiry(floor, now, newest));
    }
    long graceMillis = TimeUnit.MINUTES.toMillis(open.settings().get(Setting.GRACE_MINUTES));
    long collectible =
        waiting.stream()
            .filter(
                rise ->
                    now - rise.atMillis() >= graceMillis
                        || newest - rise.atVersion() >= GRACE_VERSIONS)
            .mapToLong(History.Expiry::floor)
            .reduce(Math.max(old.collectible(), unbroken), Math::max);
    waiting.removeIf(rise -> rise.floor() <= collectible);
    long collected = stored == null ? newest : stored.collected();
    return new History(floor, collectible, collected, waiting, old.sweptThrough(), old.attempts());
  }

  /** The newest version that let go of a file that is now gone; 0 if none did. */
  private static long lastBrokenBy(OpenView open, Set<Long> gone) throws IOException {
    List<View.Version> versions = open.view().history();
    long last = 0;
    // The cleaner mostly takes what the second-oldest version retired, so look there alone first.
    for (int from = 1, count = 1;
        from < versions.size() && !gone.isEmpty();
        from += count, count = Math.min(4 * count, VERSIONS_READ_AT_ONCE)) {
      List<View.Version> some = versions.subList(from, Math.min(versions.size(), from + count));
      List<Retired> retired =
          open.context().tasks().map(some, version -> open.view().retired(version.number()));
      for (int i = 0; i < some.size(); i++) {
        if (gone.removeAll(retired.get(i).origins())) {
          last = some.get(i).number();
        }
      }
    }
    return last;
  }

  private Set<Long> hashes() {
    return cleaned.stream().map(Retired::hash).collect(Collectors.toCollection(HashSet::new));
  }
}
