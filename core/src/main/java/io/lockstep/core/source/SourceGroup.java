package io.lockstep.core.source;

import java.io.Serializable;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Files that are replaced together: a Parquet file, rows that amend it, or both.
 *
 * @param key the group's identity for life. Keys of one partition sort together.
 * @param origin the path of a file that the source deletes when this state of the group goes: the
 *     base file's, if there is one
 * @param folderValues the partition values that the group's folder spells, by column name. Empty
 *     text is null.
 */
public record SourceGroup(
    String key,
    String origin,
    @Nullable BaseFile base,
    @Nullable Amendments amendments,
    Map<String, String> folderValues)
    implements Serializable {
  /**
   * A group's Parquet file.
   *
   * @param writtenAs the source's schema then, under its stable IDs; null if it has none
   */
  public record BaseFile(long sizeBytes, @Nullable Schema writtenAs) implements Serializable {}
}
