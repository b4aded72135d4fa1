package io.lockstep.catalog;

import org.jspecify.annotations.Nullable;

/**
 * What an entry holds, compared with the head of a view.
 *
 * @param ours whether it is an entry for this view, or for one that this view has succeeded
 * @param current whether it needs no change
 * @param tableId the table that it was last pointed at, if known
 * @param version the version that it was last pointed at, or {@link #UNKNOWN_VERSION}
 */
record Standing(boolean ours, boolean current, @Nullable String tableId, long version) {
  static final long UNKNOWN_VERSION = -1;
  static final Standing FOREIGN = new Standing(false, false, null, UNKNOWN_VERSION);
  static final Standing OUTDATED = new Standing(true, false, null, UNKNOWN_VERSION);
}
