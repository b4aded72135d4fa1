package io.lockstep.core.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lockstep.core.LockstepException;
import io.lockstep.core.config.Setting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs one sync's work in parallel, and gives up on work that makes no progress. Thread-safe.
 *
 * <p>The limit is on silence, not on total time, so a first sync may take as long as it needs.
 */
public final class Tasks {
  /** Below the 96 connections that S3A allows by default, with both views at work. */
  private static final int REQUESTS_AT_ONCE = 40;

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int DEEPEST = 5;
  private static final ThreadLocal<Integer> DEPTH = ThreadLocal.withInitial(() -> 0);
  private static final ExecutorService THREADS =
      java.util.concurrent.Executors.newCachedThreadPool(Tasks::newThread);

  private final Duration limit;
  private final AtomicInteger unwatched = new AtomicInteger();
  private volatile long lastProgressNanos = System.nanoTime();

  public Tasks(Duration limit) {
    this.limit = limit;
  }

  /** Work on one item. */
  public interface Work<T, R extends @Nullable Object> {
    R apply(T item) throws IOException;
  }

  /** Work on one item, with no result. */
  public interface Action<T> {
    void accept(T item) throws IOException;
  }

  public void noteProgress() {
    lastProgressNanos = System.nanoTime();
  }

  public <R> Future<R> start(Callable<R> work) {
    int depth = DEPTH.get() + 1;
    return THREADS.submit(
        () -> {
          DEPTH.set(depth);
          return work.call();
        });
  }

  public <T> Future<?> start(T item, Action<T> action) {
    return start(
        () -> {
          action.accept(item);
          return true;
        });
  }

  /** Runs work under the time limit. */
  public <R> R call(Callable<R> work) throws IOException {
    return await(start(work));
  }

  public <T> void run(T item, Action<T> action) throws IOException {
    await(start(item, action));
  }

  /** Whether a failure is the time limit's, so that asking the same store again is pointless. */
  public static boolean isStall(@Nullable Throwable failure) {
    return failure instanceof LockstepException && failure.getCause() instanceof TimeoutException;
  }

  /** Runs work whose progress cannot be seen from here, such as a Spark job. */
  public <R> R unwatched(Callable<R> work) throws IOException {
    unwatched.incrementAndGet();
    try {
      return await(start(work));
    } finally {
      noteProgress();
      unwatched.decrementAndGet();
    }
  }

  /** For work that mostly waits for storage. Results are in the order of {@code items}. */
  public <T, R> List<R> map(List<T> items, Work<T, R> work) throws IOException {
    return map(items, REQUESTS_AT_ONCE, work);
  }

  /** Returns only once no work is running any more, unless it stalled. */
  public <T, R> List<R> map(List<T> items, int atOnce, Work<T, R> work) throws IOException {
    List<R> results = new ArrayList<>(Collections.nCopies(items.size(), null));
    if (items.size() == 1 && DEPTH.get() > 0) {
      results.set(0, work.apply(items.get(0))); // Whoever started this thread keeps the time limit.
      return results;
    }
    AtomicInteger next = new AtomicInteger();
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Callable<Boolean> worker =
        () -> {
          try {
            for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
              results.set(i, work.apply(items.get(i)));
            }
          } catch (IOException | RuntimeException | LinkageError e) {
            failure.compareAndSet(null, e);
            next.set(items.size());
          }
          return true;
        };
    List<Future<Boolean>> workers = new ArrayList<>();
    try {
      while (workers.size() < Math.min(atOnce, items.size())) {
        workers.add(start(worker));
      }
      for (Future<Boolean> running : workers) {
        await(running);
      }
    } finally {
      next.set(items.size());
      workers.forEach(running -> running.cancel(true));
    }
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw rethrow(thrown);
    }
    return results;
  }

  public <T> void forEach(Collection<T> items, Action<T> action) throws IOException {
    map(
        List.copyOf(items),
        item -> {
          action.accept(item);
          return true;
        });
  }

  /**
   * The result of {@code future}, whose failure is thrown as it was. Of several nested waits the
   * innermost gives up first, so that only the part that stalled is lost.
   */
  @CanIgnoreReturnValue
  public <R> R await(Future<R> future) throws IOException {
    long limitNanos = limit.toNanos() + Math.max(0, DEEPEST - DEPTH.get()) * 2L * POLL_NANOS;
    try {
      while (true) {
        try {
          return future.get(POLL_NANOS, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
          if (unwatched.get() == 0 && System.nanoTime() - lastProgressNanos > limitNanos) {
            future.cancel(true);
            noteProgress();
            throw new LockstepException(
                "Gave up after %d s without an answer. The next sync catches up; if the service is only slow, raise %s."
                    .formatted(limit.toSeconds(), Setting.TIMEOUT_SECONDS.key()),
                e);
          }
        }
      }
    } catch (InterruptedException e) {
      future.cancel(true);
      Thread.currentThread().interrupt();
      throw new LockstepException("The sync was interrupted. The next one catches up.", e);
    } catch (ExecutionException e) {
      throw rethrow(requireNonNullElse(e.getCause(), e));
    }
  }

  private static IOException rethrow(Throwable thrown) {
    if (thrown instanceof UncheckedIOException unchecked) {
      return requireNonNull(unchecked.getCause());
    }
    Throwables.throwIfUnchecked(thrown);
    return thrown instanceof IOException checked ? checked : new IOException(thrown);
  }

  private static Thread newThread(Runnable work) {
    // Spark keeps job groups in inheritable thread locals, which a
    // pooled thread would keep too long.
    Thread thread = new Thread(null, work, "lockstep", 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Tasks.class.getClassLoader());
    return thread;
  }
}
