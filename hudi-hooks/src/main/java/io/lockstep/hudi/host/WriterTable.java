package io.lockstep.hudi.host;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.BaseHoodieClient;
import org.apache.hudi.config.HoodieWriteConfig;

/** The table that a hook was called for, with its writer's properties, which may hold secrets. */
public final class WriterTable {
  private static final String SYNC_BASE_PATH = "hoodie.datasource.meta.sync.base.path";

  /** Hudi gives a commit callback only the write config, so the init callback leaves this. */
  private static final Map<HoodieWriteConfig, Configuration> CLIENT_HADOOP =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final String basePath;
  private final Map<String, String> properties;
  private final Configuration hadoop;

  private WriterTable(String basePath, Map<String, String> properties, Configuration hadoop) {
    this.basePath = basePath;
    this.properties = properties;
    this.hadoop = hadoop;
  }

  public static WriterTable ofProperties(Properties properties, Configuration hadoop) {
    Map<String, String> texts = texts(properties);
    for (String key : Arrays.asList(SYNC_BASE_PATH, "hoodie.base.path")) {
      String basePath = texts.getOrDefault(key, "").trim();
      if (!basePath.isEmpty()) {
        return new WriterTable(basePath, texts, hadoop);
      }
    }
    throw new IllegalArgumentException(
        "Cannot sync: the properties name no table. Set " + SYNC_BASE_PATH + ".");
  }

  public static WriterTable ofClient(BaseHoodieClient client) {
    CLIENT_HADOOP.put(client.getConfig(), HostHudi.hadoopOf(client));
    return ofWriteConfig(client.getConfig());
  }

  public static WriterTable ofWriteConfig(HoodieWriteConfig config) {
    Map<String, String> texts = texts(config.getProps());
    Configuration hadoop = CLIENT_HADOOP.get(config);
    if (hadoop == null && HostHudi.hasSpark()) {
      hadoop = SparkCluster.hadoop();
    }
    return new WriterTable(
        config.getBasePath(),
        texts,
        withFileSystemOptions(hadoop == null ? DefaultHadoop.INSTANCE : hadoop, texts));
  }

  /** Whether a client writes one of Hudi's own tables: the metadata table or a sample. */
  public static boolean isInternal(HoodieWriteConfig config) {
    return config.getBasePath().contains("/.hoodie/");
  }

  /** See {@link Engine#admit}. */
  public Optional<String> admit() {
    return Engines.get().admit(basePath, properties, hadoop, HostHudi.major());
  }

  /** Publishes the commits that are waiting, and applies the writer's {@link FailurePolicy}. */
  public void sync() {
    Engine.Outcome outcome;
    try {
      Engine.Cluster cluster = HostHudi.hasSpark() ? SparkCluster.active(hadoop) : null;
      outcome = Engines.get().sync(basePath, properties, hadoop, HostHudi.major(), cluster);
    } catch (RuntimeException | LinkageError e) {
      HostMetrics.report(basePath, properties, Collections.singletonMap("failures", 1L));
      FailurePolicy.of(properties).apply(basePath, e);
      return;
    }
    HostMetrics.report(basePath, properties, outcome.gauges());
    FailurePolicy policy = outcome.isReleased() ? FailurePolicy.FAIL : FailurePolicy.of(properties);
    outcome.failure().ifPresent(failure -> policy.apply(basePath, failure));
  }

  private static Map<String, String> texts(Properties properties) {
    Map<String, String> texts = new HashMap<>();
    for (String key : properties.stringPropertyNames()) {
      texts.put(key, properties.getProperty(key, ""));
    }
    // Spark's writer also puts numbers and booleans.
    properties.forEach((key, value) -> texts.put(key.toString(), value.toString()));
    return texts;
  }

  private static Configuration withFileSystemOptions(
      Configuration hadoop, Map<String, String> options) {
    if (options.keySet().stream().noneMatch(WriterTable::isFileSystemOption)) {
      return hadoop;
    }
    Configuration copy = new Configuration(hadoop);
    options.forEach(
        (key, value) -> {
          if (isFileSystemOption(key)) {
            copy.set(key, value);
          }
        });
    return copy;
  }

  private static boolean isFileSystemOption(String key) {
    return key.startsWith("fs.");
  }

  /** Parsed on first use, and not again for each commit. */
  private static final class DefaultHadoop {
    static final Configuration INSTANCE = new Configuration();

    static {
      INSTANCE.size();
    }
  }
}
