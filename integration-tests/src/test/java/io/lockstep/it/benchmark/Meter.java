package io.lockstep.it.benchmark;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import io.lockstep.it.benchmark.Result.Sample;
import io.lockstep.testing.Probe;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/**
 * Measures pieces of work. Peak heap is the most that any garbage collection left in use, in the
 * whole process: it includes the synthetic table's own 60 bytes or so for each file.
 */
final class Meter {
  private final Probe probe;
  private final AtomicLong peakHeap = new AtomicLong();
  private final List<String> heapPools =
      ManagementFactory.getMemoryPoolMXBeans().stream()
          .filter(pool -> pool.getType() == MemoryType.HEAP)
          .map(MemoryPoolMXBean::getName)
          .toList();

  Meter(Probe probe) {
    this.probe = probe;
    for (GarbageCollectorMXBean collector :
        ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class)) {
      ((NotificationEmitter) collector)
          .addNotificationListener((event, unused) -> collected(event), null, null);
    }
  }

  /** Drops the garbage of what came before, so that it counts against nothing that follows. */
  void settle() {
    System.gc();
    peakHeap.set(ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
  }

  Sample measure(Work work) throws Exception {
    probe.reset();
    long start = System.nanoTime();
    work.run();
    double millis = (System.nanoTime() - start) / 1e6;
    int roundTrips = probe.isDelaying() ? probe.roundTrips() : 0;
    return new Sample(millis, probe.count(), roundTrips, probe.bytesWritten(), peakHeap.get());
  }

  private void collected(Notification event) {
    long used =
        GarbageCollectionNotificationInfo.from((CompositeData) event.getUserData())
            .getGcInfo()
            .getMemoryUsageAfterGc()
            .entrySet()
            .stream()
            .filter(pool -> heapPools.contains(pool.getKey()))
            .mapToLong(pool -> pool.getValue().getUsed())
            .sum();
    peakHeap.accumulateAndGet(used, Math::max);
  }

  /** Something to measure. */
  @FunctionalInterface
  interface Work {
    void run() throws Exception;
  }
}
