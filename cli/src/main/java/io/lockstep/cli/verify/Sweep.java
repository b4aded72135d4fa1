package io.lockstep.cli.verify;

import io.lockstep.core.run.Tasks;
import io.lockstep.core.run.Workers;
import io.lockstep.core.sync.SyncRequest;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Works through a table's files in parallel, with as many at once as memory allows. */
final class Sweep {
  private Sweep() {}

  /** Work that is {@code heavy} reads rows, and so holds a row group of each file that is open. */
  static <T> void over(ViewContext context, List<T> items, boolean heavy, SyncRequest.Progress progress, Tasks.Action<T> action) throws IOException {
    AtomicLong done = new AtomicLong();
    Tasks.Work<T, Boolean> work =
        item -> {
          action.accept(item);
          progress.update(done.incrementAndGet(), items.size());
          return true;
        };
    if (heavy) {
      context.tasks().map(items, Workers.heavyAtOnce(), work);
    } else {
      context.tasks().map(items, work);
    }
  }
}
