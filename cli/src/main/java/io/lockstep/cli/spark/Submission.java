package io.lockstep.cli.spark;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.lockstep.cli.config.PropertiesFile;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/**
 * A command line for spark-submit.
 *
 * @param options spark-submit's own, each with its value apart
 * @param rest from the first argument that is not one of those
 */
record Submission(Arguments options, List<String> rest) {
  private static final Set<String> SWITCHES =
      Set.of("--verbose", "-v", "--supervise", "--version", "--load-spark-defaults");

  static Submission parse(List<String> typed) {
    List<String> options = new ArrayList<>();
    int next = 0;
    while (next < typed.size() && typed.get(next).startsWith("-")) {
      String option = typed.get(next++);
      options.addAll(Splitter.on('=').limit(2).splitToList(option));
      if (!option.contains("=") && !SWITCHES.contains(option)) {
        if (next == typed.size()) {
          throw new ConfigException("spark-submit's option %s needs a value.".formatted(option));
        }
        options.add(typed.get(next++));
      }
    }
    return new Submission(new Arguments(options), typed.subList(next, typed.size()));
  }

  static Path bundle() {
    Path bundle =
        Path.of(System.getProperty("lockstep.home", ""), "plugin", "lockstep-hudi-bundle.jar");
    if (!Files.exists(bundle)) {
      throw new ConfigException(
          "%s is missing. Unpack the archive again, or run mvn package.".formatted(bundle));
    }
    return bundle;
  }

  /** Spark's settings from its defaults file and the command line. */
  Map<String, String> sparkSettings() {
    Map<String, String> settings = new HashMap<>();
    Optional<Path> defaults =
        variable("SPARK_CONF_DIR")
            .or(() -> variable("SPARK_HOME").map(home -> home.resolve("conf")))
            .map(folder -> folder.resolve("spark-defaults.conf"))
            .filter(Files::exists);
    options
        .last("--properties-file")
        .map(Path::of)
        .or(() -> defaults)
        .ifPresent(
            file ->
                settings.putAll(
                    PropertiesFile.read(
                        "file:" + file.toAbsolutePath(), new Configuration(false))));
    settings.putAll(options.pairs("-c"));
    settings.putAll(options.pairs("--conf"));
    return settings;
  }

  /**
   * Adds to the list of "jars" or "files". Spark heeds one list only, so the one in force is kept.
   */
  void ship(String kind, Path file) {
    List<String> listed =
        new ArrayList<>(
            Values.list(
                options
                    .last("--" + kind)
                    .orElseGet(() -> sparkSettings().getOrDefault("spark." + kind, ""))));
    if (listed.stream().noneMatch(other -> other.endsWith(file.getFileName().toString()))) {
      listed.add(file.toUri().toString());
    }
    options.set("--" + kind, String.join(",", listed));
  }

  /**
   * Runs spark-submit to its end, or until this process is told to stop, and returns its exit code.
   */
  int run(List<String> application) throws InterruptedException {
    List<String> command = new ArrayList<>(options.list());
    command.add(
        0,
        variable("SPARK_HOME")
            .map(home -> home.resolve("bin/spark-submit").toString())
            .orElse("spark-submit"));
    command.addAll(application);
    Process spark;
    try {
      spark = new ProcessBuilder(command).inheritIO().start();
    } catch (IOException e) {
      throw new ConfigException(
          "Cannot start %s. Set SPARK_HOME, or put spark-submit on the PATH."
              .formatted(command.get(0)));
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(spark)));
    return spark.waitFor();
  }

  private static void stop(Process spark) {
    spark.destroy();
    spark.onExit().join();
  }

  private static Optional<Path> variable(String name) {
    return Optional.ofNullable(Strings.emptyToNull(System.getenv(name))).map(Path::of);
  }
}
