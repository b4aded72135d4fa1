package io.lockstep.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockstep.core.Json;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.storage.Storage;
import io.lockstep.core.view.Publication;
import io.lockstep.core.view.Retired;
import io.lockstep.core.view.ViewState;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What Lockstep stores in the first line of each commit. From it alone the next commit can be made.
 *
 * @param attempt the ID of the attempt that wrote the commit
 * @param origin the last version that listed every file. Nothing before it needs replaying.
 * @param files how many files the version has
 * @param retired with own files relative to the table's root
 */
record Stamp(
    long attempt, ViewState state, Identity identity, long origin, long files, Retired retired) {
  private static final String FIELD = "lockstep";

  /** The stamp of a commit; null if another program wrote it. */
  static @Nullable Stamp read(Storage storage, String commitPath) throws IOException {
    try (InputStream in = storage.open(commitPath)) {
      JsonNode stamp = Json.MAPPER.readValue(in, JsonNode.class).path("commitInfo").get(FIELD);
      if (stamp == null) {
        return null;
      }
      ViewState.parse(stamp.path("state")); // Refuses a format from the future.
      return Json.MAPPER.treeToValue(stamp, Stamp.class);
    }
  }

  /** Whether this very attempt wrote the commit, judged from its first bytes. */
  boolean isIn(Storage storage, String commitPath) throws IOException {
    byte[] start =
        ("{\"commitInfo\":{\"txnId\":\"" + Long.toHexString(attempt) + "\"").getBytes(UTF_8);
    try (InputStream in = storage.open(commitPath)) {
      return Arrays.equals(in.readNBytes(start.length), start);
    } catch (FileNotFoundException e) {
      return false;
    }
  }

  /**
   * The columns that readers can still skip by under a later model. A file that lacks a column
   * stays in place when that is renamed, and its statistics keep the old name.
   */
  List<Integer> skippingColumnsOf(TableModel later) {
    Schema before = state.model().columns().schema();
    return identity.skippingColumns().stream()
        .filter(id -> before.findColumnName(id).equals(later.columns().schema().findColumnName(id)))
        .toList();
  }

  List<Action> tableActions() {
    return identity.actions(state);
  }

  ObjectNode commitInfo(Publication.Operation operation) {
    String name =
        switch (operation) {
          case APPEND, OVERWRITE -> "WRITE";
          case DELETE -> "DELETE";
          case REPLACE -> "OPTIMIZE";
        };
    ObjectNode info = commitInfo(Long.toHexString(attempt), state.timeMillis(), name);
    info.put("isBlindAppend", operation == Publication.Operation.APPEND);
    info.withObjectProperty("operationParameters").put("lockstep.commit", state.commit());
    return info.putPOJO(FIELD, this);
  }

  static ObjectNode commitInfo(String id, long timeMillis, String operation) {
    ObjectNode info =
        Json.object()
            .put("txnId", id)
            .put("inCommitTimestamp", timeMillis)
            .put("timestamp", timeMillis);
    info.put("operation", operation).put("engineInfo", "Lockstep").putObject("operationParameters");
    return info;
  }
}
