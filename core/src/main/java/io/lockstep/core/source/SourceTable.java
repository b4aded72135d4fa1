package io.lockstep.core.source;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source at one moment. Thread-safe. */
public interface SourceTable {
  String name();

  @Nullable String database();

  /** Whether the source's own tools would trip over a foreign Parquet file in any subfolder. */
  boolean parsesForeignParquetNames();

  /** The commits that users have pinned, which a view keeps if it can. */
  Set<String> savepoints();

  /** The work that has been started or planned and not finished, for a person to read. */
  List<String> pendingWork();

  /**
   * What a view has not seen.
   *
   * @param cursor from the step that the view published last; null if it has published none
   */
  Backlog since(@Nullable String cursor) throws IOException;
}
