package io.lockstep.cli.verify;

import io.lockstep.core.run.Tasks;
import io.lockstep.core.run.Workers;
import io.lockstep.core.sync.SyncRequest;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Works through a table's files in parallel, with as many at once as memory allows. */
final class Sweep {
  private final Tasks tasks;
  private final boolean heavy;
  private final long estimate;
  private final SyncRequest.Progress progress;
  private final AtomicLong done = new AtomicLong();

  /**
   * Begins counting progress.
   *
   * @param heavy whether the work reads rows, and so holds a row group of each file that is open
   * @param estimate about how many items will come in all
   */
  Sweep(Tasks tasks, boolean heavy, long estimate, SyncRequest.Progress progress) {
    this.tasks = tasks;
    this.heavy = heavy;
    this.estimate = estimate;
    this.progress = progress;
  }

  <T> void over(List<T> items, Tasks.Action<T> action) throws IOException {
    Tasks.Work<T, Boolean> work =
        item -> {
          action.accept(item);
          progress.update(Math.min(done.incrementAndGet(), estimate), estimate);
          return true;
        };
    if (heavy) {
      tasks.map(items, Workers.heavyAtOnce(), work);
    } else {
      tasks.map(items, work);
    }
  }
}
