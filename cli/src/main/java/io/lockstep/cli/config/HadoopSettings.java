package io.lockstep.cli.config;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import io.lockstep.core.config.ConfigException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Puts together Hadoop's configuration outside Spark. */
public final class HadoopSettings {
  private static final String SPARK_PREFIX = "spark.hadoop.";
  private static final String PROVIDERS = "fs.s3a.aws.credentials.provider";

  private static final String ATTEMPTS = "fs.s3a.attempts.maximum";

  /**
   * The SDK takes a wrong secret for a wrong clock, and with S3A's default tries for five minutes.
   */
  private static final int FEW_ATTEMPTS = 4;

  /** Unlike S3A's own default, it knows profiles and web identities. */
  private static final String DEFAULT_CHAIN =
      "com.amazonaws.auth.DefaultAWSCredentialsProviderChain";

  private static final String KEYS_THEN_CHAIN =
      "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider,org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider,"
          + DEFAULT_CHAIN;

  /** The same chain in version 2 of the SDK, which XTable's files name. */
  private static final String XTABLE_CHAIN =
      "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider";

  private HadoopSettings() {}

  /**
   * The files in {@code HADOOP_CONF_DIR}, then the given file, then the properties that are not
   * Hudi's.
   */
  public static Configuration load(@Nullable Path file, Map<String, String> properties) {
    Configuration hadoop = new Configuration();
    String folder = Strings.nullToEmpty(System.getenv("HADOOP_CONF_DIR"));
    if (!folder.isEmpty()) {
      Stream.of("core-site.xml", "hdfs-site.xml")
          .map(name -> Path.of(folder, name))
          .filter(Files::exists)
          .forEach(site -> add(hadoop, site));
    }
    if (file != null) {
      add(hadoop, file);
    }
    properties.forEach(
        (key, value) -> {
          if (!key.startsWith("hoodie.")) {
            hadoop.set(withoutSparkPrefix(key), value);
          }
        });
    hadoop.set(
        PROVIDERS,
        isChosen(hadoop, PROVIDERS)
            ? hadoop.get(PROVIDERS, "").replace(XTABLE_CHAIN, DEFAULT_CHAIN)
            : KEYS_THEN_CHAIN);
    if (!isChosen(hadoop, ATTEMPTS)) {
      hadoop.setInt(ATTEMPTS, FEW_ATTEMPTS);
    }
    return hadoop;
  }

  static String withoutSparkPrefix(String key) {
    return key.startsWith(SPARK_PREFIX) ? key.substring(SPARK_PREFIX.length()) : key;
  }

  private static boolean isChosen(Configuration hadoop, String key) {
    return !Arrays.equals(hadoop.getPropertySources(key), new String[] {"core-default.xml"});
  }

  private static void add(Configuration hadoop, Path file) {
    InputStream xml = new ByteArrayInputStream(TextFiles.bytes(file));
    try {
      hadoop.addResource(xml, file.toString());
      hadoop.get(PROVIDERS); // Parses now, while the file's name is at hand.
    } catch (RuntimeException e) {
      throw new ConfigException(
          "Cannot read %s as Hadoop's XML: %s"
              .formatted(
                  file,
                  CharMatcher.whitespace()
                      .collapseFrom(String.valueOf(Throwables.getRootCause(e).getMessage()), ' ')));
    }
  }
}
