package io.lockstep.it.benchmark;

import io.lockstep.testing.SyntheticTable;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.sync.common.HoodieSyncTool;

/** Drives a {@link HoodieSyncTool} as Hudi does: a new instance for each sync. */
final class SyncTool {
  private final String className;
  private final Properties properties = new Properties();
  private final Configuration hadoop;

  SyncTool(Trial trial, Path base, Configuration hadoop) {
    this.className = trial.contender().className();
    this.hadoop = hadoop;
    properties.setProperty("hoodie.base.path", base.toString());
    properties.setProperty("hoodie.datasource.meta.sync.base.path", base.toString());
    properties.setProperty("hoodie.table.name", SyntheticTable.NAME);
    properties.setProperty("hoodie.datasource.hive_sync.table", SyntheticTable.NAME);
    properties.setProperty(
        "hoodie.datasource.write.partitionpath.field", SyntheticTable.PARTITION_COLUMN);
    properties.setProperty("hoodie.lockstep.on.failure", "fail");
    // XTable has no default for this key.
    properties.setProperty("hoodie.xtable.formats.to.sync", "ICEBERG,DELTA");
    properties.putAll(trial.properties());
  }

  void sync() throws Exception {
    try (HoodieSyncTool tool =
        Class.forName(className)
            .asSubclass(HoodieSyncTool.class)
            .getConstructor(Properties.class, Configuration.class)
            .newInstance(properties, hadoop)) {
      tool.syncHoodieTable();
    }
  }
}
