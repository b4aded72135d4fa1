package io.lockstep.core.view;

import java.util.Set;

/**
 * All that a version records besides its files.
 *
 * @param retiredOrigins as in {@link Retired}
 * @param savepoints the source's commits whose versions should outlast expiry
 */
public record Publication(
    ViewState state, Operation operation, Set<Long> retiredOrigins, Set<String> savepoints) {
  /** What a version does to the rows. The names are Iceberg's. */
  public enum Operation {
    APPEND,
    OVERWRITE,
    DELETE,
    /** Files change and rows do not. */
    REPLACE
  }
}
