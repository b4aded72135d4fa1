package io.lockstep.it.benchmark;

import io.lockstep.testing.Probe;
import io.lockstep.testing.SyntheticTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.callback.HoodieWriteCommitCallback;
import org.apache.hudi.common.util.ReflectionUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.sync.common.HoodieSyncTool;

/**
 * Drives a {@link HoodieSyncTool} as Hudi does, with a new instance for each sync, or else
 * Lockstep's commit callback.
 */
final class SyncTool {
  private final String className;
  private final Properties properties = new Properties();
  private final Configuration hadoop;
  private final Optional<HoodieWriteConfig> callbackConfig;

  SyncTool(Trial trial, Path base, Probe probe) {
    this.className = trial.contender().className();
    this.hadoop = probe.configuration();
    properties.setProperty("hoodie.base.path", base.toString());
    properties.setProperty("hoodie.datasource.meta.sync.base.path", base.toString());
    properties.setProperty("hoodie.table.name", SyntheticTable.NAME);
    properties.setProperty("hoodie.datasource.hive_sync.table", SyntheticTable.NAME);
    properties.setProperty(
        "hoodie.datasource.write.partitionpath.field", SyntheticTable.PARTITION_COLUMN);
    properties.setProperty("hoodie.lockstep.on.failure", "fail");
    // XTable needs this key set.
    properties.setProperty("hoodie.xtable.formats.to.sync", "ICEBERG,DELTA");
    List<String> catalogs =
        IntStream.range(0, trial.size(Size.CATALOGS)).mapToObj(i -> "c" + i).toList();
    properties.setProperty("hoodie.lockstep.catalogs", String.join(",", catalogs));
    for (String name : catalogs) {
      String prefix = "hoodie.lockstep.catalog." + name;
      properties.setProperty(prefix + ".type", "jdbc");
      properties.setProperty(prefix + ".uri", "jdbc:sqlite:" + base + "-" + name + ".db");
    }
    properties.putAll(trial.properties());
    this.callbackConfig =
        trial.size(Size.CALLBACK) == 0
            ? Optional.empty()
            : Optional.of(
                HoodieWriteConfig.newBuilder()
                    .withProps(properties)
                    .withProps(probe.hadoopSettings())
                    .build());
  }

  void sync() throws Exception {
    if (callbackConfig.isPresent()) {
      Object callback =
          ReflectionUtils.loadClass(
              "io.lockstep.hudi.LockstepCommitCallback", callbackConfig.get());
      ((HoodieWriteCommitCallback) callback).call(null);
      return;
    }
    try (HoodieSyncTool tool =
        Class.forName(className)
            .asSubclass(HoodieSyncTool.class)
            .getConstructor(Properties.class, Configuration.class)
            .newInstance(properties, hadoop)) {
      tool.syncHoodieTable();
    }
  }
}
