package io.lockstep.hudi.host;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * The Spark application behind {@code lockstep spark-sync}. It needs no Hudi on the class path. Its
 * arguments are a properties file of settings, then the tables' base paths.
 */
public final class SparkSync {
  private SparkSync() {}

  public static void main(String[] arguments) throws IOException {
    Map<String, String> settings = read(Paths.get(arguments[0]));
    int failures = 0;
    try (JavaSparkContext spark =
        new JavaSparkContext(new SparkConf().setIfMissing("spark.app.name", "lockstep"))) {
      Configuration hadoop = new Configuration(spark.hadoopConfiguration());
      settings.keySet().stream()
          .filter(key -> !key.startsWith("hoodie."))
          .forEach(key -> hadoop.set(key, settings.get(key)));
      for (String table : Arrays.asList(arguments).subList(1, arguments.length)) {
        Optional<RuntimeException> failure = sync(table, settings, hadoop);
        if (failure.isPresent()) {
          System.err.println("error: " + failure.get().getMessage());
          failures++;
        } else {
          System.out.println("Synced " + table);
        }
      }
    }
    if (failures > 0) {
      throw new IllegalStateException(failures + " of the tables could not be synced.");
    }
  }

  private static Optional<RuntimeException> sync(
      String table, Map<String, String> settings, Configuration hadoop) {
    try {
      Engine.Cluster cluster = SparkCluster.active(hadoop);
      return Engines.get().sync(table, settings, hadoop, Engine.NO_WRITER, cluster).failure();
    } catch (RuntimeException e) {
      return Optional.of(e);
    }
  }

  /** In cluster mode Spark ships the file into the driver's working directory. */
  private static Map<String, String> read(Path file) throws IOException {
    Properties properties = new Properties();
    try (InputStream in = Files.newInputStream(Files.exists(file) ? file : file.getFileName())) {
      properties.load(in);
    }
    Map<String, String> settings = new HashMap<>();
    properties.forEach((key, value) -> settings.put(key.toString(), value.toString()));
    return settings;
  }
}
