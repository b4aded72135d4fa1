package io.lockstep.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * What a writer holds at one moment, on Linux.
 *
 * @param openFiles without the spill files that Hudi 0.14's clustering never closes
 * @param ownFiles the files that the views keep, but for Delta's log
 */
record Gauges(long heapBytes, long threads, long openFiles, long sockets, long ownFiles) {
  /**
   * S3A's pool of 96 connections fills and drains, and the rest are Spark's and the metastore's.
   */
  private static final int MOST_SOCKETS = 120;

  static Gauges of(Process writer, long ownFiles) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String histogram =
        Child.run(new ProcessBuilder(jcmd, "" + writer.pid(), "GC.class_histogram"))
            .assertSucceeded()
            .output()
            .strip();
    Path process = Path.of("/proc", "" + writer.pid());
    List<String> open = targetsIn(process.resolve("fd"));
    return new Gauges(
        Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)),
        process.resolve("task").toFile().list().length,
        open.stream().filter(target -> !target.matches("socket:.*|.*/hudi-BITCASK-.*")).count(),
        open.stream().filter(target -> target.startsWith("socket:")).count(),
        ownFiles);
  }

  static void assertLevel(List<Gauges> all) {
    assertLevel(all, Gauges::heapBytes, 1.15);
    assertLevel(all, Gauges::threads, 1.15);
    assertLevel(all, Gauges::openFiles, 1.02);
    assertLevel(all, Gauges::ownFiles, 1.5);
    assertThat(all).allMatch(gauges -> gauges.sockets <= MOST_SOCKETS);
  }

  /** Compaction and cleaning make the gauges swing, so the means of the two halves are compared. */
  private static void assertLevel(List<Gauges> all, ToLongFunction<Gauges> gauge, double swing) {
    double early = all.stream().limit(all.size() / 2).mapToLong(gauge).average().orElseThrow();
    double late = all.stream().skip(all.size() / 2).mapToLong(gauge).average().orElseThrow();
    assertThat(late).as("%s", all).isLessThanOrEqualTo(early * swing);
  }

  private static List<String> targetsIn(Path folder) throws IOException {
    List<String> targets = new ArrayList<>();
    try (Stream<Path> links = Files.list(folder)) {
      for (Path link : links.toList()) {
        try {
          targets.add(Files.readSymbolicLink(link).toString());
        } catch (NoSuchFileException closed) {
          // It was open only for a moment.
        }
      }
    }
    return targets;
  }
}
