package io.lockstep.core.sync;

import io.lockstep.core.LockstepException;
import java.util.List;
import java.util.stream.Collectors;

/** What one sync published, what it cost, and what failed. */
public record SyncReport(
    String table,
    long durationMillis,
    long requests,
    List<ViewReport> views,
    List<Failure> failures) {
  /** Throws one exception that carries every cause. */
  public void throwIfFailed() {
    if (!failures.isEmpty()) {
      LockstepException failed =
          new LockstepException(
              "Cannot sync " + table + ". " + Failure.describeAll(failures),
              failures.get(0).cause());
      failures.stream().skip(1).forEach(failure -> failed.addSuppressed(failure.cause()));
      throw failed;
    }
  }

  public String summary() {
    String published =
        views.stream()
            .map(
                v ->
                    "%s at %s (%d commits, +%d -%d files, %d behind)"
                        .formatted(
                            v.format(),
                            v.commit().isEmpty() ? "no commit" : v.commit(),
                            v.commitsPublished(),
                            v.filesAdded(),
                            v.filesRemoved(),
                            v.lagCommits()))
            .collect(Collectors.joining(", "));
    return "%s: %s; %d ms, %d requests, %d failures"
        .formatted(table, published, durationMillis, requests, failures.size());
  }
}
