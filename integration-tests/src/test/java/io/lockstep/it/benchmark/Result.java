package io.lockstep.it.benchmark;

import java.io.Serializable;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The runs of one kind of work by one party. Results of the same work are compared to each other.
 */
record Result(String work, String party, List<Sample> samples) implements Serializable {
  DoubleSummaryStatistics of(ToDoubleFunction<Sample> figure) {
    return samples.stream().mapToDouble(figure).summaryStatistics();
  }

  /** One run. Storage figures are zero for work that does not pass through the probe. */
  record Sample(double millis, int requests, int roundTrips, long bytesWritten, long heapBytes)
      implements Serializable {}
}
