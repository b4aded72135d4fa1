package io.lockstep.testing;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** What goes wrong in a store. It is asked twice for each call, and may throw or block. */
@FunctionalInterface
public interface Fault {
  Fault NONE = (request, moment) -> {};

  void at(Request request, Moment moment) throws IOException;

  /** Fails the first matching call, and no other. */
  static Fault once(Moment when, Predicate<Request> victim) {
    AtomicBoolean fired = new AtomicBoolean();
    return (request, moment) -> {
      if (moment == when && victim.test(request) && !fired.getAndSet(true)) {
        throw new IOException("Injected failure " + moment + " " + request);
      }
    };
  }

  /** Fails the first matching call and all that follow, so that nothing can be tidied up. */
  static Fault outage(Moment when, Predicate<Request> victim) {
    AtomicBoolean down = new AtomicBoolean();
    return (request, moment) -> {
      if (down.get() || (moment == when && victim.test(request))) {
        down.set(true);
        throw new IOException("Injected outage " + moment + " " + request);
      }
    };
  }

  /** Holds matching calls until {@code release} opens or their thread is interrupted. */
  static Fault stall(Predicate<Request> victim, CountDownLatch release) {
    return (request, moment) -> {
      try {
        if (moment == Moment.BEFORE && victim.test(request)) {
          release.await();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted in " + request);
      }
    };
  }

  /** Whether the call has taken effect. A write takes effect when its stream is closed. */
  enum Moment {
    BEFORE,
    AFTER
  }
}
