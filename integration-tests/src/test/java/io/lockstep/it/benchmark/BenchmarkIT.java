package io.lockstep.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.lockstep.it.Child;
import io.lockstep.it.Project;
import io.lockstep.testing.Manual;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The benchmark runs, and takes the manual's commands. No time is asserted. */
class BenchmarkIT {
  @Test
  void theManualsScenariosAndOptionsExist() {
    Manual page = Manual.page("docs/performance.md");
    Stream<List<String>> inTables =
        Stream.of(page.spans("Work", 1), page.spans("Upsert", 1), page.spans("Scenario", 0))
            .flatMap(List::stream)
            .map(Splitter.on(' ')::splitToList);
    Stream<List<String>> inBlocks =
        page.commands("bin/benchmark").stream()
            .filter(words -> !words.contains("--help"))
            .map(words -> words.subList(1, words.size()));

    assertThat(Stream.concat(inTables, inBlocks))
        .hasSizeGreaterThan(15)
        .allSatisfy(
            words -> assertThat(new Options(words.toArray(String[]::new)).scenarios).isNotEmpty());
  }

  @Test
  void aSmallRunReportsBothContenders() {
    ProcessBuilder process =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Dlockstep.root=" + Project.file(""),
            "-Dlockstep.bundle=" + Project.bundle(),
            Benchmark.class.getName());
    process.command().addAll(List.of("upsert --files 20 --syncs 1 --warm-up 0".split(" ")));
    process.environment().put("CLASSPATH", System.getProperty("java.class.path"));

    assertThat(Child.run(process).assertSucceeded().output())
        .contains("| sync of a change", "Lockstep", Contender.STOCK.name());
  }
}
