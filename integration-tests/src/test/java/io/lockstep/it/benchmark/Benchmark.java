package io.lockstep.it.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.io.file.PathUtils;

/** Runs scenarios and prints their results as Markdown. {@code bin/benchmark} starts it. */
public final class Benchmark {
  private final Options options;
  private boolean failed;

  private Benchmark(Options options) {
    this.options = options;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (List.of(arguments).contains("--help")) {
      System.out.print(Options.usage());
      return;
    }
    Benchmark benchmark;
    try {
      benchmark = new Benchmark(new Options(arguments));
    } catch (IllegalArgumentException e) {
      System.err.print(e.getMessage() + "\n\n" + Options.usage());
      System.exit(2);
      return;
    }
    for (Scenario scenario : benchmark.options.scenarios) {
      benchmark.run(scenario);
    }
    System.exit(benchmark.failed ? 1 : 0);
  }

  private void run(Scenario scenario) throws IOException, InterruptedException {
    Map<Size, Integer> sizes = merged(scenario.sizes(), options.sizes);
    List<Contender> contenders = new ArrayList<>(List.of(Contender.lockstep()));
    if (scenario.kind() != Scenario.Kind.COMMAND_LINE) {
      contenders.addAll(options.peers);
    }
    if (options.stock && scenario.hasStockBaseline()) {
      contenders.add(Contender.STOCK);
    }
    List<Result> results = new ArrayList<>();
    if (!scenario.reference().isEmpty()) {
      String label = "Lockstep, " + describe(scenario.reference());
      results.addAll(run(scenario, label, contenders.get(0), merged(sizes, scenario.reference())));
    }
    for (Contender contender : contenders) {
      results.addAll(run(scenario, contender.name(), contender, sizes));
    }
    boolean delayed = sizes.getOrDefault(Size.DELAY_MS, 0) > 0;
    System.out.printf(
        "### %s (%s)%n%n%s%n", scenario.name(), describe(sizes), Report.of(results, delayed));
  }

  private List<Result> run(
      Scenario scenario, String label, Contender contender, Map<Size, Integer> sizes)
      throws IOException, InterruptedException {
    System.err.printf("Running %s: %s%n", scenario.name(), label);
    Path folder = Files.createTempDirectory(options.scratch, "lockstep-benchmark");
    try {
      return new Trial(
              label,
              scenario.kind(),
              sizes,
              contender,
              options.properties,
              options.jvmOptions,
              folder.toString())
          .runIn(Trial.class);
    } catch (IOException e) {
      // The other contenders' figures are still worth having.
      System.err.println(e.getMessage());
      failed = true;
      return List.of(new Result("FAILED", label, List.of()));
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  private static Map<Size, Integer> merged(Map<Size, Integer> base, Map<Size, Integer> changes) {
    Map<Size, Integer> sizes = new EnumMap<>(Size.class);
    sizes.putAll(base);
    sizes.putAll(changes);
    return sizes;
  }

  private static String describe(Map<Size, Integer> sizes) {
    return merged(sizes, Map.of()).entrySet().stream()
        .map(size -> size.getKey().label() + " " + size.getValue())
        .collect(Collectors.joining(", "));
  }
}
