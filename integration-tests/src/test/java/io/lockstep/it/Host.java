package io.lockstep.it;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A writer's class path: Spark, one version of Hudi, the bundle and the test classes, with no
 * Iceberg, JUnit or AssertJ, and Delta only where the name says so. Maven resolves it from {@code
 * hosts/pom.xml} on first use.
 */
public enum Host {
  HUDI_0_14("-Dhudi.version=0.14.0", "-Pspark-3.4"),
  HUDI_0_15("-Dhudi.version=0.15.0"),
  HUDI_1_0("-Dhudi.version=1.0.2"),
  HUDI_1_1("-Dhudi.version=1.1.1"),
  HUDI_1_2("-Dhudi.version=1.2.0"),
  /** Spark 3.4 with the Delta of its day, as a reader. */
  DELTA_2_4("-Dhudi.version=0.14.0", "-Pspark-3.4,delta-2.4"),
  /** Hudi 1.2.0's Java client, with no Spark. */
  JAVA_CLIENT("-Dno.spark"),
  /** Hudi 0.14.0 with {@link #STREAMER_CLASS}. */
  STREAMER("-Dhudi.version=0.14.0", "-Pspark-3.4,streamer", "package");

  public static final String STREAMER_CLASS = "org.apache.hudi.utilities.streamer.HoodieStreamer";

  private final List<String> mavenArguments;

  Host(String... mavenArguments) {
    this.mavenArguments = List.of(mavenArguments);
  }

  /** Runs a main class to its end, in a JVM of its own. */
  public Child run(String mainClass, String... arguments) {
    return Child.run(process(List.of(), mainClass, List.of(arguments)));
  }

  /** A JVM to start, with the options in {@code jvm.args} and then the given ones. */
  public ProcessBuilder process(List<String> jvmOptions, String mainClass, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("@" + Project.file("integration-tests/jvm.args"));
    command.addAll(jvmOptions);
    command.add(mainClass);
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).directory(target().toFile());
    String testClasses = target().resolve("test-classes").toString();
    builder
        .environment()
        .put(
            "CLASSPATH",
            String.join(File.pathSeparator, testClasses, jars(), Project.bundle().toString()));
    return builder;
  }

  /** The class path of Spark and Hudi alone. */
  public String jars() {
    Path resolved = target().resolve("hosts/" + name() + ".classpath");
    if (!Files.exists(resolved)) {
      resolveTo(resolved);
    }
    try {
      String jars = Files.readString(resolved).strip();
      return this == STREAMER ? streamerJar() + File.pathSeparator + jars : jars;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<Path> jarFiles() {
    return Stream.of(jars().split(File.pathSeparator)).map(Path::of).toList();
  }

  /** Hudi's bundle for Spark. */
  public Path hudiBundle() {
    return jarFiles().stream()
        .filter(jar -> jar.getFileName().toString().startsWith("hudi-spark"))
        .findAny()
        .orElseThrow();
  }

  /** The application jar of {@link #STREAMER}, which exists once {@link #jars()} has returned. */
  public static Path streamerJar() {
    return target().resolve("hosts/hudi-utilities.jar");
  }

  private void resolveTo(Path file) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("lockstep.maven.home"), "bin", "mvn").toString());
    command.addAll(List.of("-B", "-q", "-f", Project.file("integration-tests/hosts").toString()));
    command.add("-Dmaven.repo.local=" + System.getProperty("lockstep.maven.repository"));
    command.addAll(mavenArguments);
    command.add("dependency:build-classpath");
    command.add("-DexcludeArtifactIds=hudi-utilities_2.12");
    command.add("-Dmdep.outputFile=" + file);
    Child.run(new ProcessBuilder(command)).assertSucceeded();
  }

  private static Path target() {
    return Project.file("integration-tests/target");
  }
}
