package io.lockstep.core.sync;

import io.lockstep.core.catalog.CatalogPosition;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewState;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a table's views and catalogs stand, found without changing anything.
 *
 * @param lastError of the last sync, if that failed
 * @param failures the views and catalogs that could not be looked at
 */
public record TableStatus(
    String table, List<OfView> views, @Nullable LastError lastError, List<Failure> failures) {
  /**
   * One view.
   *
   * @param commit the newest source commit that it holds; empty if none
   * @param history the versions that can be read, oldest first
   * @param catalogs by name
   */
  public record OfView(
      String format,
      String commit,
      int lagCommits,
      long lagMillis,
      List<View.Version> history,
      ViewState.StandIns standIns,
      Map<String, CatalogPosition> catalogs) {}
}
