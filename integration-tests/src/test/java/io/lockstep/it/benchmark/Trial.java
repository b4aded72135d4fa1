package io.lockstep.it.benchmark;

import io.lockstep.it.Project;
import io.lockstep.it.benchmark.Scenario.Kind;
import io.lockstep.testing.TableShape;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One contender on one workload. Each runs in a JVM of its own, so that none inherits another's
 * heap, compiled code or libraries.
 *
 * @param properties extra properties for the sync tool
 * @param folder scratch space for the tables
 */
record Trial(
    String label,
    Kind kind,
    Map<Size, Integer> sizes,
    Contender contender,
    Map<String, String> properties,
    List<String> jvmOptions,
    String folder)
    implements Serializable {

  int size(Size size) {
    return sizes.getOrDefault(size, size.usual);
  }

  TableShape shape() {
    return TableShape.LARGE
        .withColumns(size(Size.COLUMNS))
        .withFilesPerPartition(size(Size.FILES_PER_PARTITION));
  }

  Path file(String name) {
    return Path.of(folder, name);
  }

  /** Runs {@code main}, which is given a file to {@link #load} and must {@link #finish}. */
  List<Result> runIn(Class<?> main) throws IOException, InterruptedException {
    Path exchange = Files.createTempFile(Path.of(folder), "trial", "");
    Path log = file(main.getSimpleName() + ".log");
    write(exchange, this);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("@" + Project.file("integration-tests/jvm.args"));
    command.addAll(
        List.of(
            "-XX:TieredStopAtLevel=4",
            "-XX:-UseSerialGC",
            "-XX:+UseG1GC",
            "-XX:+ExitOnOutOfMemoryError",
            "-Dspark.master=local[*]",
            "-Dspark.default.parallelism=" + Runtime.getRuntime().availableProcessors(),
            "-Xmx" + size(Size.HEAP_MB) + "m",
            "-Dlockstep.root=" + Project.file("")));
    command.addAll(jvmOptions);
    command.addAll(List.of(main.getName(), exchange.toString()));
    ProcessBuilder builder = new ProcessBuilder(command).directory(new File(folder));
    String inherited = System.getProperty("java.class.path");
    builder
        .environment()
        .put(
            "CLASSPATH",
            contender.classPath().isEmpty()
                ? inherited
                : contender.classPath() + File.pathSeparator + inherited);
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Thread stop = new Thread(process::destroy);
    Runtime.getRuntime().addShutdownHook(stop);
    int exitCode = process.waitFor();
    Runtime.getRuntime().removeShutdownHook(stop);
    if (exitCode != 0) {
      throw new IOException(label + " failed:\n" + Files.readString(log));
    }
    return List.of(read(exchange, Result[].class));
  }

  static Trial load(String exchange) throws IOException {
    // Spark's threads would keep a failed trial's JVM alive.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace();
              System.exit(1);
            });
    return read(Path.of(exchange), Trial.class);
  }

  static void finish(String exchange, List<Result> results) throws IOException {
    write(Path.of(exchange), results.toArray(Result[]::new));
    System.exit(0);
  }

  public static void main(String[] arguments) throws Exception {
    Trial trial = load(arguments[0]);
    List<Result> results =
        switch (trial.kind) {
          case SYNC -> new SyntheticWorkload(trial).syncs();
          case FRESH_PROCESS -> new SyntheticWorkload(trial).freshProcesses();
          case PLANNING -> new SyntheticWorkload(trial).planning();
          case COMMAND_LINE -> new CommandLineWorkload(trial).run();
          case COPY_ON_WRITE, MERGE_ON_READ -> new SparkWorkload(trial).run();
        };
    finish(arguments[0], results);
  }

  private static void write(Path file, Serializable value) throws IOException {
    try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(file))) {
      out.writeObject(value);
    }
  }

  private static <T> T read(Path file, Class<T> type) throws IOException {
    try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(file))) {
      return type.cast(in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
