package io.lockstep.core.source;

import java.util.List;
import java.util.Set;

/**
 * Groups as they are after some commits.
 *
 * @param groups in the order of their keys
 * @param whole whether these are all the groups, so that any other is removed
 * @param keepsRows whether the commits only rearranged rows
 */
public record SourceChange(
    List<SourceGroup> groups, Set<String> removedKeys, boolean whole, boolean keepsRows) {}
