package io.lockstep.core.schema;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field as one file names it. Parts of lists and maps are named element, key and value.
 *
 * @param columnId the column whose values it holds; null if that column was dropped
 * @param writtenId the field ID in the file, if it has one
 */
public record FileName(
    String name, @Nullable Integer columnId, @Nullable Integer writtenId, List<FileName> children)
    implements Serializable {
  boolean carriesIds() {
    return writtenId != null || children.stream().anyMatch(FileName::carriesIds);
  }
}
