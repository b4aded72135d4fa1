package io.lockstep.hudi.source;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Which instants a view holds. It is a set, since instants complete out of order and can be undone.
 *
 * @param done the newest published instants of the active timeline, in order
 * @param settled instants before this time are published too, unless they are open
 * @param open instants before the newest published one that are not published
 * @param cleanedThrough the newest clean up to which history has been expired; empty for none
 * @param lastRestore after a restore, a compaction can complete again under its old time
 * @param oldLine whether the table is read by Hudi 0.14 or 0.15, whose rules differ
 */
record Cursor(
    List<String> done,
    String settled,
    Set<String> open,
    String cleanedThrough,
    String lastRestore,
    boolean oldLine) {
  /** Keeps the cursor small when something, such as a savepoint, stops archival. */
  private static final int MOST_LISTED = 200;

  static Cursor of(
      Timeline timeline, Predicate<String> published, String cleanedThrough, boolean oldLine) {
    List<String> all = timeline.writes().keySet().stream().filter(published).toList();
    List<String> done = all.subList(Math.max(0, all.size() - MOST_LISTED), all.size());
    Set<String> open =
        new TreeSet<>(
            Sets.filter(
                timeline.writes().headMap(Iterables.getLast(all, "")).keySet(),
                time -> !published.test(time)));
    return new Cursor(
        done,
        done.size() < all.size() ? done.get(0) : "",
        open,
        cleanedThrough,
        timeline.lastRestore(),
        oldLine);
  }

  boolean has(String time) {
    return time.compareTo(settled) < 0
        ? !open.contains(time)
        : Collections.binarySearch(done, time) >= 0;
  }

  /** Whether the timeline still has all that the view holds, and shows all that it lacks. */
  boolean fits(Timeline timeline) {
    if (done.isEmpty()) {
      return timeline.completedWrites().isEmpty();
    }
    String newest = done.get(done.size() - 1);
    return timeline.lastRestore().compareTo(lastRestore) <= 0
        && timeline.isCompleted(newest)
        && !timeline.mayHaveGapAfter(newest)
        && done.stream().allMatch(time -> timeline.isCompleted(time) || timeline.isArchived(time))
        && open.stream().noneMatch(timeline::isArchived);
  }

  /** Whether a clean may have come and been archived unseen. */
  boolean mayHaveMissedCleans(Timeline timeline) {
    return !cleanedThrough.isEmpty()
        && !timeline.cleans().isEmpty()
        && timeline.cleans().firstKey().compareTo(cleanedThrough) > 0;
  }
}
