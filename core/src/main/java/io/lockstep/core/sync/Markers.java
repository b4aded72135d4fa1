package io.lockstep.core.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockstep.core.Json;
import io.lockstep.core.storage.Storage;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The two small files that speak for a whole table: its last error, and that it was released. */
record Markers(Table table, Storage storage) {
  /**
   * The folders whose error this process wrote, and so must clear even though its views are warm.
   */
  private static final Set<String> FAILED_HERE = ConcurrentHashMap.newKeySet();

  @Nullable LastError lastError() throws IOException {
    return storage
        .readIfPresent(errorPath())
        .filter(json -> json.length > 0)
        .map(json -> Json.read(new String(json, UTF_8), LastError.class))
        .orElse(null);
  }

  void recordError(String message) throws IOException {
    FAILED_HERE.add(errorPath());
    LastError error = new LastError(ViewState.FORMAT, System.currentTimeMillis(), message);
    storage.overwrite(errorPath(), Json.write(error).getBytes(UTF_8));
  }

  void clearError(boolean mayBeAnothers) throws IOException {
    if (FAILED_HERE.remove(errorPath()) || mayBeAnothers) {
      storage.delete(errorPath());
    }
  }

  /** The format that the table was released as. */
  Optional<String> released() throws IOException {
    return storage.readIfPresent(releasedPath()).map(format -> new String(format, UTF_8).strip());
  }

  void refuseIfReleased() throws IOException {
    Optional<String> format = released();
    if (format.isPresent()) {
      throw new ReleasedException(table.source().basePath(), format.get());
    }
  }

  void recordRelease(String format) throws IOException {
    storage.overwrite(releasedPath(), format.getBytes(UTF_8));
  }

  private String errorPath() {
    return table.ownFolder() + "/last-error.json";
  }

  private String releasedPath() {
    return table.ownFolder() + "/released";
  }
}
