package io.lockstep.catalog;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;

/**
 * A connection to one catalog. It deletes no file of the view or the source. Thread-safe.
 *
 * <p>A write that lost a race throws Iceberg's {@code CommitFailedException} or {@code
 * AlreadyExistsException}, and the caller looks again.
 */
interface CatalogClient extends Closeable {
  Optional<Entry> find(TableName name, StoredView view) throws IOException;

  /** Registers the view under a name that was free, making the namespace if it is missing. */
  void create(TableName name, StoredView view) throws IOException;

  /**
   * An entry as it was read.
   *
   * @param move points the entry at the view, unless it has changed since it was read
   */
  record Entry(Standing standing, Move move) {}

  /** A write to an entry. */
  interface Move {
    void run() throws IOException;
  }
}
