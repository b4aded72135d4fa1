package io.lockstep.core.view;

import io.lockstep.core.LockstepException;
import io.lockstep.core.catalog.ViewHead;
import io.lockstep.core.config.Settings;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.SourceTable;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One format's view of one table, during one sync. After any exception it is not used again. Only
 * {@link #find} and {@link #retired} are called from several threads at once.
 *
 * <p>The default methods suit a format that keeps no history.
 */
public interface View {
  /** What the newest version stored; null before the first. */
  @Nullable ViewState state();

  /** The number that the next version will have. */
  long nextVersion();

  /** What is published of these groups. Groups that have nothing are left out. */
  Map<String, Published> find(Collection<String> keys) throws IOException;

  /**
   * The origin of each published group, by key. Files that another tool published are groups too.
   */
  Map<String, String> origins() throws IOException;

  /** Begins the next version, which is invisible until it is committed. */
  Draft draft(Draft.Plan plan) throws IOException;

  /** Takes a state that the next version will store. Losing it only costs repeated work. */
  void note(ViewState state);

  /** Expires history and follows savepoints, when there is no new version to do it with. */
  default void amend(ViewState state, Set<String> savepoints) throws IOException {
    note(state);
  }

  /** Whether the published files can stay under these settings and partitions without a rebuild. */
  default boolean accepts(TableModel model, Settings settings) {
    return true;
  }

  /** Whether the files of its versions lie elsewhere or are gone, so that it must begin again. */
  default boolean isStranded() {
    return false;
  }

  /** The columns of a table that another tool began here, whose field IDs must last. */
  default @Nullable Columns inherited() {
    return null;
  }

  /** The versions that can be read, oldest first, without those that only a savepoint keeps. */
  default List<Version> history() {
    return List.of();
  }

  /** What left the view with a version; nothing if that version's metadata is gone. */
  default Retired retired(long version) throws IOException {
    return Retired.NOTHING;
  }

  /** Deletes the metadata of older versions, as far as the format allows. */
  default void discardBefore(long version) throws IOException {}

  /** Does any upkeep that is due after a sync, such as a checkpoint. */
  default void maintain(SourceTable source) throws IOException {}

  /** The files of all attempts, won or lost. */
  default List<Attempt.File> attemptFiles() throws IOException {
    return List.of();
  }

  /** Whether the view was loaded afresh, as it is after a crash or a failure. */
  default boolean isCold() {
    return true;
  }

  /** What catalogs should point at; null if there is nothing. */
  default @Nullable ViewHead head(SourceTable source) {
    return null;
  }

  /** Lifts the guards, so that engines can write to the view as to a table of their own. */
  default void release() throws IOException {
    throw new LockstepException("This format cannot be released.");
  }

  /** Ends a sync that went well. Whatever the view keeps in memory may serve the next one. */
  default void keepWarm() {}

  /** A version's number and its source commit's time. */
  record Version(long number, long timeMillis) {}
}
