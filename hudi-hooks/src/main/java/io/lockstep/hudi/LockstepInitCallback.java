package io.lockstep.hudi;

import io.lockstep.hudi.host.WriterSupport;
import io.lockstep.hudi.host.WriterTable;
import org.apache.hudi.callback.HoodieClientInitCallback;
import org.apache.hudi.client.BaseHoodieClient;
import org.apache.hudi.client.BaseHoodieWriteClient;

/**
 * Switches Lockstep on for a writer, when listed in {@code hoodie.client.init.callback.classes}.
 * Bad settings and a released table stop the writer here, before it has written any data.
 */
public final class LockstepInitCallback implements HoodieClientInitCallback {
  @Override
  public void call(BaseHoodieClient client) {
    if (client instanceof BaseHoodieWriteClient && !WriterTable.isInternal(client.getConfig())) {
      WriterTable.ofClient(client)
          .admit()
          .ifPresent(fieldIds -> WriterSupport.install(client.getConfig(), fieldIds));
      LockstepCommitCallback.install(client.getConfig());
    }
  }
}
