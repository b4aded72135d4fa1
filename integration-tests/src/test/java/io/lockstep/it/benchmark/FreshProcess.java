package io.lockstep.it.benchmark;

import io.lockstep.testing.Probe;
import java.util.List;

/** One sync as the first thing that a JVM does, class loading included. */
final class FreshProcess {
  private FreshProcess() {}

  public static void main(String[] arguments) throws Exception {
    Trial trial = Trial.load(arguments[0]);
    Probe probe = Probe.create();
    SyncTool tool = new SyncTool(trial, trial.file("table0"), probe);
    Meter meter = new Meter(probe);
    meter.settle();
    Trial.finish(arguments[0], List.of(new Result("", "", List.of(meter.measure(tool::sync)))));
  }
}
