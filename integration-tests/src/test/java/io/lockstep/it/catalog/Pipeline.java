package io.lockstep.it.catalog;

import io.lockstep.it.Child;
import io.lockstep.it.Example;
import io.lockstep.it.Host;
import io.lockstep.it.Project;
import io.lockstep.it.SparkHome;
import io.lockstep.it.cli.Lockstep;
import io.lockstep.testing.Minio;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The commands of {@code docs/pipeline.md}, led to a test's servers. */
final class Pipeline {
  private final Example example;
  private final SparkHome spark;

  Pipeline(Path folder, String basePath, Metastore metastore, Minio minio) throws IOException {
    spark = SparkHome.of(Host.STREAMER, folder.resolve("spark"));
    Map<String, String> replacements = new HashMap<>(addresses(metastore, minio));
    replacements.put("s3a://lake/trips", basePath);
    replacements.put("spark-submit", spark.submitter().toString());
    replacements.put("hudi-utilities-bundle.jar", Host.streamerJar().toString());
    replacements.put(
        "lockstep-hudi-bundle.jar", Project.bundle() + "," + Host.STREAMER.hudiBundle());
    replacements.put("hadoop-aws.jar", ownJars("hadoop-aws"));
    replacements.put("aws-java-sdk-bundle.jar", ownJars("aws-java-sdk"));
    example = new Example("docs/pipeline.md", folder, replacements);
    for (String file : List.of("streamer.properties", "spark.conf", "trip.avsc")) {
      example.copy("conf/pipeline/" + file);
    }
  }

  static Map<String, String> addresses(Metastore metastore, Minio minio) {
    return Map.of(
        "thrift://127.0.0.1:9083", metastore.uri(), "http://127.0.0.1:9000", minio.endpoint());
  }

  /** Starts a Streamer that takes one file of the {@link ChangeFeed} for each commit. */
  Process startStreamer(Path log) throws IOException {
    List<String> command = new ArrayList<>(example.command("spark-submit"));
    // Spark keeps its last thousand jobs, which would pass for a leak.
    for (String kept :
        List.of("ui.retainedJobs", "ui.retainedStages", "sql.ui.retainedExecutions")) {
      command.addAll(1, List.of("--conf", "spark." + kept + "=10"));
    }
    command.addAll(1, List.of("--master", "local[2]"));
    command.addAll(List.of("--source-limit", ChangeFeed.ONE_FILE_BYTES));
    command.addAll(List.of("--hoodie-conf", "hoodie.embed.timeline.server=false"));
    ProcessBuilder process = new ProcessBuilder(command).directory(example.folder().toFile());
    process.environment().putAll(spark.environment());
    process.environment().putAll(Minio.CREDENTIALS);
    return process
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
        .start();
  }

  /** Runs one of the page's {@code bin/lockstep} commands. */
  Child run(String name) {
    List<String> command = example.command("bin/lockstep " + name);
    ProcessBuilder process = Lockstep.process(command.subList(1, command.size()));
    process.environment().putAll(Minio.CREDENTIALS);
    return Child.run(process);
  }

  String query() {
    return String.join(" ", example.command("SELECT")).replace(";", "");
  }

  private static String ownJars(String name) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(jar -> jar.contains(name))
        .collect(Collectors.joining(","));
  }
}
