package io.lockstep.hudi;

import io.lockstep.hudi.host.WriterTable;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.sync.common.HoodieSyncTool;

/** Publishes a table's views as one of Hudi's meta sync tools. */
public final class LockstepSyncTool extends HoodieSyncTool {
  public LockstepSyncTool(Properties properties, Configuration hadoop) {
    super(properties, hadoop);
  }

  /**
   * Publishes every commit that is waiting. When Hudi is the caller, {@code
   * hoodie.lockstep.on.failure} decides whether a failure is thrown; any other caller always gets
   * it.
   */
  @Override
  public void syncHoodieTable() {
    WriterTable.ofProperties(props, hadoopConf).sync();
  }

  /** Holds nothing: the caches and clients that a sync reuses belong to the process. */
  @Override
  public void close() {}
}
