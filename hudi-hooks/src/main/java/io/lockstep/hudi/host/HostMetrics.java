package io.lockstep.hudi.host;

import java.lang.reflect.Field;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.metrics.Metrics;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends gauges to the metrics reporter that the writer has started. */
final class HostMetrics {
  private static final Logger LOG = LoggerFactory.getLogger(HostMetrics.class);

  private HostMetrics() {}

  /** Never throws: a sync does not fail over its metrics. */
  static void report(String basePath, Map<String, String> properties, Map<String, Long> gauges) {
    if (!Boolean.parseBoolean(properties.getOrDefault("hoodie.metrics.on", "").trim())) {
      return;
    }
    String table =
        properties.getOrDefault(
            "hoodie.metrics.reporter.metricsname.prefix",
            properties.getOrDefault("hoodie.table.name", ""));
    Option<String> prefix = Option.of(table.isEmpty() ? "lockstep" : table + ".lockstep");
    try {
      running()
          .forEach(
              (path, metrics) -> {
                if (isSameTable(path.toString(), basePath)) {
                  ((Metrics) metrics).registerGauges(gauges, prefix);
                }
              });
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      LOG.warn("Cannot send Lockstep's metrics of {} to Hudi's reporter.", basePath, e);
    }
  }

  /**
   * Hudi's reporters by base path. Its accessor differs between versions, and for a path spelt
   * another way it starts a second reporter, on a port that is taken.
   */
  @SuppressWarnings("LockOnNonEnclosingClassLiteral") // It is the lock that guards the map.
  private static Map<?, ?> running() throws ReflectiveOperationException {
    Field instances = Metrics.class.getDeclaredField("METRICS_INSTANCE_PER_BASEPATH");
    instances.setAccessible(true);
    synchronized (Metrics.class) {
      return new HashMap<>((Map<?, ?>) instances.get(null));
    }
  }

  private static boolean isSameTable(String first, String second) {
    URI one = new Path(first).toUri();
    URI other = new Path(second).toUri();
    return one.getPath().equals(other.getPath())
        && (one.getScheme() == null
            || other.getScheme() == null
            || Objects.equals(one.getAuthority(), other.getAuthority()));
  }
}
