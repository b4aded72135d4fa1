package io.lockstep.hudi.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.core.sync.SyncReport;
import io.lockstep.core.sync.ViewReport;
import io.lockstep.testing.Fault;
import io.lockstep.testing.Fault.Moment;
import io.lockstep.testing.Probe;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;

/** Another JVM that syncs one table whenever it is told to. */
final class SyncProcess implements AutoCloseable {
  private static final String ANSWER = "answer ";
  private static final String SYNC = "sync";

  private final Process process;
  private final PrintStream commands;
  private final BufferedReader output;

  SyncProcess(Path base) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            SyncProcess.class.getName(),
            base.toString());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    process = builder.redirectErrorStream(true).start();
    commands = new PrintStream(process.getOutputStream(), true, UTF_8);
    output = process.inputReader(UTF_8);
  }

  /** Starts a sync on the plain local disk. */
  void startSync() {
    commands.println(SYNC);
  }

  /** Waits for the sync, and returns how many commits it published, summed over both views. */
  int published() throws IOException {
    return Integer.parseInt(answer());
  }

  /** Starts a sync, and kills the process just after that many writes. */
  void killAfterWrites(int writes) throws IOException {
    commands.println(writes);
    assertThat(answer()).isEqualTo("frozen");
    close();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private String answer() throws IOException {
    StringBuilder log = new StringBuilder();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.startsWith(ANSWER)) {
        return line.substring(ANSWER.length());
      }
      log.append(line).append('\n');
    }
    throw new AssertionError("The process ended:\n" + log);
  }

  public static void main(String[] arguments) throws IOException {
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      Configuration hadoop =
          line.equals(SYNC) ? SyncedTable.STOCK : freezingAfter(Integer.parseInt(line));
      SyncReport report = SyncedTable.sync(arguments[0], Map.of(), hadoop);
      report.throwIfFailed();
      int published = report.views().stream().mapToInt(ViewReport::commitsPublished).sum();
      System.out.println(ANSWER + published);
    }
  }

  private static Configuration freezingAfter(int writes) {
    AtomicInteger done = new AtomicInteger();
    Fault freeze = Fault.stall(request -> true, new CountDownLatch(1));
    Probe probe = Probe.create();
    probe.inject(
        (request, moment) -> {
          if (moment == Moment.AFTER
              && request.kind().writes()
              && done.incrementAndGet() == writes) {
            System.out.println(ANSWER + "frozen");
          }
          if (done.get() >= writes) {
            freeze.at(request, Moment.BEFORE);
          }
        });
    return probe.configuration();
  }
}
