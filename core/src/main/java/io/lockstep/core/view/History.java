package io.lockstep.core.view;

import java.util.ArrayList;
import java.util.List;

/**
 * How far a view's history has been expired and cleaned up.
 *
 * @param floor the oldest version that has not expired
 * @param collectible what only older versions need may be deleted
 * @param collected what only older versions need is known to be deleted
 * @param waiting recent rises of the floor, whose files running queries may still be reading
 * @param sweptThrough lost attempts at versions up to this one have been deleted
 * @param attempts the winning attempts at the versions since
 */
public record History(
    long floor,
    long collectible,
    long collected,
    List<Expiry> waiting,
    long sweptThrough,
    List<Long> attempts) {
  public static final History NONE = new History(0, 0, 0, List.of(), -1, List.of());

  private static final int OPEN_VERSIONS = 20;

  /** The floor rose to {@code floor} at that time and version. */
  public record Expiry(long floor, long atMillis, long atVersion) {}

  public History allCollected() {
    return new History(
        floor, collectible, Math.max(collected, collectible), waiting, sweptThrough, attempts);
  }

  /** The newest versions stay open, since a slow loser may still be writing files for them. */
  public History swept(long newest) {
    int kept = Math.min(attempts.size(), OPEN_VERSIONS);
    return new History(
        floor,
        collectible,
        collected,
        waiting,
        newest - kept,
        attempts.subList(attempts.size() - kept, attempts.size()));
  }

  public History won(Attempt attempt) {
    List<Long> all = new ArrayList<>(attempts);
    all.add(attempt.id());
    return new History(floor, collectible, collected, waiting, sweptThrough, all);
  }
}
