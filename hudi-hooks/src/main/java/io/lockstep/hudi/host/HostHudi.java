package io.lockstep.hudi.host;

import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.BaseHoodieClient;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.table.HoodieTableVersion;

/** What differs between the writers that host the plugin. */
final class HostHudi {
  private static final int FIRST_TABLE_VERSION_OF_1_X = 8;
  private static final boolean HAS_SPARK = hasClass("org.apache.spark.sql.SparkSession");

  private HostHudi() {}

  static int major() {
    return HoodieTableVersion.current().versionCode() >= FIRST_TABLE_VERSION_OF_1_X ? 1 : 0;
  }

  /** Whether the classes that refer to Spark may be loaded. */
  static boolean hasSpark() {
    return HAS_SPARK;
  }

  static boolean hasClass(String name) {
    try {
      Class.forName(name, false, HostHudi.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  static Configuration hadoopOf(BaseHoodieClient client) {
    HoodieEngineContext context = client.getEngineContext();
    if (hasClass("org.apache.hudi.storage.StorageConfiguration")) {
      return context.getStorageConf().unwrapAs(Configuration.class);
    }
    try {
      Object wrapper = HoodieEngineContext.class.getMethod("getHadoopConf").invoke(context);
      return (Configuration) wrapper.getClass().getMethod("get").invoke(wrapper);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "Cannot start Lockstep on this version of Hudi. Use Hudi 0.14 to 1.2.", e);
    }
  }
}
