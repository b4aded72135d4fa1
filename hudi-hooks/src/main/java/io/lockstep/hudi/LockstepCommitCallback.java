package io.lockstep.hudi;

import io.lockstep.hudi.host.WriterTable;
import org.apache.hudi.callback.HoodieWriteCommitCallback;
import org.apache.hudi.callback.common.HoodieWriteCommitCallbackMessage;
import org.apache.hudi.common.util.ReflectionUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a table's views after each commit, including those for which Hudi skips its meta sync.
 */
public final class LockstepCommitCallback implements HoodieWriteCommitCallback {
  private static final String ON = "hoodie.write.commit.callback.on";
  private static final String CLASS = "hoodie.write.commit.callback.class";
  private static final String DISPLACED_CLASS = "lockstep.host.displaced.callback.class";

  private final HoodieWriteConfig config;
  private final @Nullable HoodieWriteCommitCallback displaced;

  public LockstepCommitCallback(HoodieWriteConfig config) {
    this.config = config;
    String displacedClass = config.getString(DISPLACED_CLASS);
    this.displaced =
        displacedClass == null
            ? null
            : (HoodieWriteCommitCallback) ReflectionUtils.loadClass(displacedClass, config);
  }

  /**
   * Becomes a writer's callback. Hudi has room for one, so this calls the one that it displaces.
   */
  static void install(HoodieWriteConfig config) {
    String name = LockstepCommitCallback.class.getName();
    if (config.writeCommitCallbackOn() && !name.equals(config.getCallbackClass().trim())) {
      config.setValue(DISPLACED_CLASS, config.getCallbackClass());
    }
    config.setValue(ON, "true");
    config.setValue(CLASS, name);
  }

  /** The views go first, so that whoever the displaced callback notifies finds them fresh. */
  @Override
  public void call(HoodieWriteCommitCallbackMessage message) {
    try {
      if (!WriterTable.isInternal(config)) {
        WriterTable.ofWriteConfig(config).sync();
      }
    } finally {
      if (displaced != null) {
        displaced.call(message);
      }
    }
  }
}
