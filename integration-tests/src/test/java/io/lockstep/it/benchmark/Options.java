package io.lockstep.it.benchmark;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The benchmark's command line. */
final class Options {
  final List<Scenario> scenarios = new ArrayList<>();
  final List<Contender> peers = new ArrayList<>();
  final Map<Size, Integer> sizes = new EnumMap<>(Size.class);
  final Map<String, String> properties = new HashMap<>();
  final List<String> jvmOptions = new ArrayList<>();
  boolean stock = true;
  Path scratch = Path.of(System.getProperty("java.io.tmpdir"));

  /** Throws {@link IllegalArgumentException} for anything that it does not understand. */
  Options(String... arguments) {
    Deque<String> rest = new ArrayDeque<>(List.of(arguments));
    while (!rest.isEmpty()) {
      String word = rest.pop();
      switch (word) {
        case "all" -> scenarios.addAll(Scenario.ALL);
        case "--no-stock" -> stock = false;
        case "--peer" -> peers.add(Contender.peer(next(rest, word), absolute(next(rest, word))));
        case "--set" -> properties.put(next(rest, word), next(rest, word));
        case "--jvm-option" -> jvmOptions.add(next(rest, word));
        case "--scratch" -> scratch = Path.of(next(rest, word)).toAbsolutePath();
        default -> {
          if (word.startsWith("--")) {
            sizes.put(size(word), count(word, next(rest, word)));
          } else {
            scenarios.add(scenario(word));
          }
        }
      }
    }
    if (scenarios.isEmpty()) {
      throw new IllegalArgumentException("Name a scenario, or all.");
    }
  }

  static String usage() {
    StringBuilder text =
        new StringBuilder("Usage: bin/benchmark [--no-build] SCENARIO... [OPTION...]\n\n");
    Scenario.ALL.forEach(each -> text.append(line(each.name(), each.question())));
    text.append(line("all", "every scenario")).append('\n');
    text.append(line("--peer CLASS CLASSPATH", "also run this HoodieSyncTool"));
    text.append(line("--set KEY VALUE", "a property for every sync tool"));
    text.append(line("--no-stock", "leave out the stock Iceberg and Delta writers"));
    text.append(line("--jvm-option OPTION", "an option for the measured JVMs"));
    text.append(line("--scratch FOLDER", "where tables are made"));
    for (Size size : Size.values()) {
      text.append(line("--" + size.label() + " N", size.meaning));
    }
    return text.toString();
  }

  private static String line(String term, String meaning) {
    return "  %-26s%s%n".formatted(term, meaning);
  }

  private static String next(Deque<String> rest, String option) {
    if (rest.isEmpty()) {
      throw new IllegalArgumentException(option + " lacks a value.");
    }
    return rest.pop();
  }

  /** Trials run in another folder. */
  private static String absolute(String classPath) {
    return Arrays.stream(classPath.split(File.pathSeparator))
        .map(entry -> new File(entry).getAbsolutePath())
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static int count(String option, String text) {
    String digits = text.replaceAll("[,_]", "");
    if (!digits.matches("\\d{1,9}")) {
      throw new IllegalArgumentException(option + " takes a whole number, not '" + text + "'.");
    }
    return Integer.parseInt(digits);
  }

  private static Size size(String option) {
    return Arrays.stream(Size.values())
        .filter(size -> option.equals("--" + size.label()))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("There is no option " + option + "."));
  }

  private static Scenario scenario(String name) {
    return Scenario.ALL.stream()
        .filter(scenario -> scenario.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("There is no scenario " + name + "."));
  }
}
