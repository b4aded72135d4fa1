package io.lockstep.it.benchmark;

import io.lockstep.it.Project;
import java.io.Serializable;

/** A sync tool by class and class path, or the stock writers if it has no class. */
record Contender(String name, String className, String classPath) implements Serializable {
  static final Contender STOCK = new Contender("stock writers", "", "");

  static Contender lockstep() {
    return new Contender(
        "Lockstep", "io.lockstep.hudi.LockstepSyncTool", Project.bundle().toString());
  }

  static Contender peer(String className, String classPath) {
    return new Contender(className.substring(className.lastIndexOf('.') + 1), className, classPath);
  }
}
