package io.lockstep.testing;

import io.lockstep.testing.Fault.Moment;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;

/**
 * Counts, delays and fails the calls that reach the local disk through {@link #configuration()}.
 * Thread-safe.
 */
public final class Probe {
  private static final String ID_KEY = "fs.probed.id";
  private static final Map<String, Probe> BY_ID = new ConcurrentHashMap<>();

  /** Calls past this many are counted but not kept, so that the probe stays out of heap figures. */
  private static final int KEPT_REQUESTS = 10_000;

  private final String id = UUID.randomUUID().toString();
  private final List<Request> requests = new ArrayList<>();
  private volatile Fault fault = Fault.NONE;
  private volatile Duration delay = Duration.ZERO;
  private int count;
  private int roundTrips;
  private long bytesWritten;

  private Probe() {}

  public static Probe create() {
    Probe probe = new Probe();
    BY_ID.put(probe.id, probe);
    return probe;
  }

  static Probe of(Configuration hadoop) {
    return Objects.requireNonNull(BY_ID.get(hadoop.get(ID_KEY, "")), "No probe is configured");
  }

  /** The Hadoop settings under which {@code file:} paths pass through this probe. */
  public Map<String, String> hadoopSettings() {
    return Map.ofEntries(
        Map.entry("fs.file.impl", ProbedFileSystem.class.getName()),
        Map.entry("fs.file.impl.disable.cache", "true"),
        Map.entry(ID_KEY, id));
  }

  public Configuration configuration() {
    Configuration hadoop = new Configuration();
    hadoopSettings().forEach(hadoop::set);
    return hadoop;
  }

  public void inject(Fault newFault) {
    fault = newFault;
  }

  /** Adds this much to each call. */
  public void delayBy(Duration newDelay) {
    delay = newDelay;
  }

  public boolean isDelaying() {
    return !delay.isZero();
  }

  /** Sets the counts to zero. */
  public synchronized void reset() {
    requests.clear();
    count = 0;
    roundTrips = 0;
    bytesWritten = 0;
  }

  public synchronized int count() {
    return count;
  }

  /** The first calls, in the order in which they started. */
  public synchronized List<Request> requests() {
    return List.copyOf(requests);
  }

  /**
   * The longest chain of calls in which each started after the one before had ended. Only a delay
   * makes parallel calls overlap reliably; without one this is an upper bound.
   */
  public synchronized int roundTrips() {
    return roundTrips;
  }

  public synchronized long bytesWritten() {
    return bytesWritten;
  }

  /** Counts and delays a call that has not taken effect yet. */
  Request begin(Request.Kind kind, String path) throws IOException {
    Request request;
    int depth;
    synchronized (this) {
      request = new Request(count++, kind, path);
      if (requests.size() < KEPT_REQUESTS) {
        requests.add(request);
      }
      depth = roundTrips + 1;
    }
    pause();
    synchronized (this) {
      roundTrips = Math.max(roundTrips, depth);
    }
    fault.at(request, Moment.BEFORE);
    return request;
  }

  void end(Request request, long written) throws IOException {
    synchronized (this) {
      bytesWritten += written;
    }
    fault.at(request, Moment.AFTER);
  }

  private void pause() throws InterruptedIOException {
    try {
      if (isDelaying()) {
        Thread.sleep(delay.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted in a delayed call");
    }
  }
}
