package io.lockstep.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockstep.core.Json;
import io.lockstep.core.view.View;

/**
 * A snapshot as metadata.json lists it. It keeps its encoded form, so that a commit costs little
 * more with ten thousand snapshots than with ten.
 *
 * @param version its sequence number
 * @param commit the source's commit; empty in another tool's snapshot
 */
@SuppressWarnings("ArrayRecordComponent")
record SnapshotRef(
    long id,
    View.Version version,
    String commit,
    String manifestList,
    byte[] json,
    byte[] logEntry) {
  static final String COMMIT = "lockstep.commit";

  static SnapshotRef of(JsonNode snapshot) {
    long id = snapshot.path("snapshot-id").asLong();
    long timeMillis = snapshot.path("timestamp-ms").asLong();
    return new SnapshotRef(
        id,
        new View.Version(snapshot.path("sequence-number").asLong(), timeMillis),
        snapshot.path("summary").path(COMMIT).asText(),
        snapshot.path("manifest-list").asText(),
        Json.write(snapshot).getBytes(UTF_8),
        ("{\"timestamp-ms\":" + timeMillis + ",\"snapshot-id\":" + id + "}").getBytes(UTF_8));
  }

  long number() {
    return version.number();
  }

  JsonNode summary() {
    return Json.read(new String(json, UTF_8), JsonNode.class).path("summary");
  }
}
