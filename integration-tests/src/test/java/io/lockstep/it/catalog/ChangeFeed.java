package io.lockstep.it.catalog;

import io.lockstep.it.Host;
import io.lockstep.it.Project;
import io.lockstep.it.Streamer;
import io.lockstep.testing.Minio;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Files of changed and deleted trips, and the continuous Streamer that takes one for each commit.
 */
final class ChangeFeed {
  private static final int KEYS = 600;
  private static final int CHANGES_PER_FILE = 30;

  /** More than one file holds, and less than two. */
  private static final String ONE_FILE_BYTES = "4000";

  private static final List<String> CITIES = List.of("Oslo", "New York", "Pune");
  private static final String SCHEMA =
      """
      {"type": "record", "name": "trip", "fields": [
        {"name": "id", "type": "int"}, {"name": "city", "type": "string"},
        {"name": "fare", "type": "double"}, {"name": "ts", "type": "long"},
        {"name": "_hoodie_is_deleted", "type": "boolean", "default": false}%s]}
      """;
  private static final String TIP =
      ", {\"name\": \"tip\", \"type\": [\"null\", \"int\"], \"default\": null}";

  private final Path folder;
  private final String basePath;
  private final Random random = new Random(1);
  private boolean hasTips;
  private int files;

  ChangeFeed(Path folder, String basePath) throws IOException {
    this.folder = folder;
    this.basePath = basePath;
    Files.createDirectories(folder.resolve("in"));
  }

  /** Adds files, and returns the {@code ts} of the last. The first row of each is never deleted. */
  long add(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      files++;
      String rows =
          random.ints(1, KEYS).distinct().limit(CHANGES_PER_FILE).boxed().toList().stream()
              .map(id -> row(id, random.nextInt(10) == 0))
              .collect(Collectors.joining());
      Path file = Files.writeString(folder.resolve("next"), row(0, false) + rows);
      Files.setLastModifiedTime(file, FileTime.fromMillis(files * 1000L));
      Files.move(file, folder.resolve("in/" + files + ".json"));
    }
    return files;
  }

  /** Takes effect when Streamer is next started. */
  void addTipColumn() {
    hasTips = true;
  }

  Process startStreamer(Metastore metastore, Minio minio, Path log) throws IOException {
    Path schema =
        Files.writeString(folder.resolve("trip.avsc"), SCHEMA.formatted(hasTips ? TIP : ""));
    Map<String, String> settings = Project.properties("conf/catalogs/hive.properties");
    settings.put("hoodie.lockstep.catalog.hive.uri", metastore.uri());
    settings.put("hoodie.streamer.schemaprovider.source.schema.file", "file://" + schema);
    settings.put("hoodie.clustering.inline", "true");
    settings.put("hoodie.clustering.inline.max.commits", "17");
    List<String> more =
        new ArrayList<>(
            List.of(
                "--continuous",
                "--source-limit",
                ONE_FILE_BYTES,
                "--min-sync-interval-seconds",
                "1"));
    settings.forEach((key, value) -> more.addAll(List.of("--hoodie-conf", key + "=" + value)));
    List<String> arguments = new Streamer(folder).arguments(more);
    arguments.set(arguments.indexOf("--table-type") + 1, "MERGE_ON_READ");
    arguments.set(arguments.indexOf("--target-base-path") + 1, basePath);

    // Spark keeps its last thousand jobs, which would pass for a leak.
    List<String> options =
        new ArrayList<>(
            List.of(
                "-Dspark.ui.retainedJobs=10",
                "-Dspark.ui.retainedStages=10",
                "-Dspark.sql.ui.retainedExecutions=10"));
    minio
        .hadoopSettings()
        .forEach((key, value) -> options.add("-Dspark.hadoop." + key + "=" + value));
    ProcessBuilder process = Host.STREAMER.process(options, Host.STREAMER_CLASS, arguments);
    process.environment().merge("CLASSPATH", s3Jars(), (own, s3) -> own + File.pathSeparator + s3);
    return process
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
        .start();
  }

  private String row(int id, boolean deleted) {
    return "{\"id\": %d, \"city\": \"%s\", \"fare\": %d.5, \"ts\": %d, \"_hoodie_is_deleted\": %b%s}\n"
        .formatted(
            id,
            CITIES.get(id % CITIES.size()),
            random.nextInt(100),
            files,
            deleted,
            hasTips ? ", \"tip\": " + random.nextInt(9) : "");
  }

  private static String s3Jars() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(jar -> jar.contains("hadoop-aws") || jar.contains("aws-java-sdk"))
        .collect(Collectors.joining(File.pathSeparator));
  }
}
