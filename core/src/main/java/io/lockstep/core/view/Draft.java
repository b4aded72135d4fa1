package io.lockstep.core.view;

import io.lockstep.core.config.Settings;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.SourceTable;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** A version being written. Closing it frees local resources only. */
public interface Draft extends Closeable {
  /** Applies one batch. Each key comes at most once in a draft. */
  void apply(List<Replacement> batch) throws IOException;

  /**
   * Makes the version visible, atomically and with its state. Any exception but a {@link
   * ConflictException} leaves the outcome unknown.
   */
  void commit(Publication publication) throws IOException;

  @Override
  default void close() throws IOException {}

  /**
   * What is known of a version before its files are.
   *
   * @param rebuild whether it starts from no files, in place of the newest version's
   * @param keepsRows whether it only rearranges rows
   */
  record Plan(
      SourceTable source,
      Attempt attempt,
      TableModel model,
      Settings settings,
      boolean rebuild,
      boolean keepsRows) {}
}
