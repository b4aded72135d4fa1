package io.lockstep.core.sync;

/**
 * How to sync.
 *
 * @param full whether to compare every group, and not only those that new commits touched
 */
public record SyncRequest(boolean full, Progress progress) {
  public static final SyncRequest INCREMENTAL = new SyncRequest(false, (done, total) -> {});

  /** Told, from any thread, how many of a version's groups have been dealt with. */
  public interface Progress {
    void update(long done, long total);
  }
}
