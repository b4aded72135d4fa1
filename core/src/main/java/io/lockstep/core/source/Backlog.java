package io.lockstep.core.source;

import io.lockstep.core.schema.Partition;
import io.lockstep.core.schema.SourceSchema;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** The way from a view's cursor to the source's present. */
public interface Backlog {
  /** The commits to publish, oldest first. If there are none, one step of no commits. */
  List<Step> steps();

  /** The cursor of a view that has published everything up to and including a step. */
  String cursorAfter(int step);

  /** Whether files that the view's older versions point at may be gone, beyond those cleaned. */
  boolean breaksHistory();

  /** The origins of the files that the source has deleted, or begun to, since the cursor. */
  Set<String> cleaned() throws IOException;

  /** The schema after a step; null if the table has none yet. */
  @Nullable SourceSchema schema(int step) throws IOException;

  /**
   * The columns at an earlier commit, under the stable IDs that the source has after a step. A
   * source may begin to keep such IDs in the very commit that renames a column.
   */
  Schema identify(String commit, int step) throws IOException;

  /** The columns that the source is partitioned by. */
  List<String> partitionedBy();

  /** The partition fields that the source's folders are expected to match. */
  List<Partition> partitions(Schema schema);

  /**
   * What a run of steps changes.
   *
   * @param whole whether to return every group, and not only those that the steps touched
   * @throws FileNotFoundException if files that the table had after the last step are gone
   */
  SourceChange change(int firstStep, int lastStep, boolean whole) throws IOException;

  /**
   * One commit of the source.
   *
   * @param commit the source's name for it; empty for a table without commits
   * @param commits how many commits it stands for: 0 if the view has it, more than 1 in a full sync
   */
  record Step(String commit, long completedAtMillis, int commits) {}
}
