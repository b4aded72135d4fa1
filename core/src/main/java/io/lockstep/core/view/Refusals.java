package io.lockstep.core.view;

import io.lockstep.core.LockstepException;
import io.lockstep.core.config.Setting;

/** Why a target cannot continue what it finds in its folder of metadata. */
public final class Refusals {
  private Refusals() {}

  /** For {@code kind} of table, such as "a Delta". */
  public static LockstepException foreignTable(String folder, String kind) {
    return new LockstepException(
        "%s holds %s table that is not Lockstep's or XTable's. Move it away, or put the views elsewhere with %s."
            .formatted(folder, kind, Setting.VIEWS_PATH.key()));
  }

  public static LockstepException foreignCommit(String folder, String file) {
    return new LockstepException(
        "Another program committed %s, and the view may no longer match Hudi. Stop that program, delete %s and sync again."
            .formatted(file, folder));
  }

  /** A power cut can leave an empty or partial file on a local disk. */
  public static LockstepException damaged(String folder, String file, Throwable cause) {
    return new LockstepException(
        "%s is damaged. Delete %s and sync again; the view then begins anew."
            .formatted(file, folder),
        cause);
  }
}
