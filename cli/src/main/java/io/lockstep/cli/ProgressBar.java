package io.lockstep.cli;

import com.google.common.base.Strings;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;

/**
 * Shows how far long work has come: as a bar on a terminal, else as a line now and then.
 * Thread-safe.
 */
final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 24;
  private static final Duration REDRAW = Duration.ofMillis(250);
  private static final Duration QUIET_ON_TERMINAL = Duration.ofSeconds(2);
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(15);

  private final PrintWriter err;
  private final boolean terminal;
  private final Timer timer = new Timer("progress", true);
  private final Map<String, Count> running = new LinkedHashMap<>();
  private int tables;
  private int finished;
  private long startNanos;
  private boolean drawn;

  ProgressBar(PrintWriter err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
    long period = (terminal ? REDRAW : BETWEEN_LINES).toMillis();
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            draw();
          }
        },
        period,
        period);
  }

  /** Announces a table that is waiting its turn. */
  synchronized void expect() {
    if (finished == tables) {
      tables = 0;
      finished = 0;
      startNanos = System.nanoTime();
    }
    tables++;
  }

  synchronized void update(String table, long done, long total) {
    running.put(table, new Count(done, total));
  }

  synchronized void finish(String table) {
    running.remove(table);
    finished++;
    erase();
  }

  /** Runs something that prints, with the bar out of its way. */
  synchronized void interrupt(Runnable printing) {
    erase();
    printing.run();
  }

  @Override
  public synchronized void close() {
    timer.cancel();
    finished = tables;
    erase();
  }

  private synchronized void draw() {
    Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
    if (finished == tables || elapsed.compareTo(terminal ? QUIET_ON_TERMINAL : BETWEEN_LINES) < 0) {
      return;
    }
    double share = (finished + running.values().stream().mapToDouble(Count::share).sum()) / tables;
    String text =
        String.format(
            Locale.ROOT,
            "%d%%, %d of %s done, %s",
            Math.min(99, (int) (share * 100)),
            finished,
            Words.count(tables, "table"),
            Words.duration(elapsed.toMillis()));
    if (terminal) {
      err.print(
          "\r["
              + Strings.padEnd("#".repeat((int) (share * WIDTH)), WIDTH, '.')
              + "] "
              + text
              + "\033[K");
      err.flush();
      drawn = true;
    } else {
      err.println(text);
    }
  }

  private void erase() {
    if (drawn) {
      err.print("\r\033[K");
      err.flush();
      drawn = false;
    }
  }

  private record Count(long done, long total) {
    double share() {
      return total == 0 ? 0 : (double) done / total;
    }
  }
}
