package io.lockstep.iceberg;

import java.nio.ByteBuffer;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/**
 * One file in a manifest. All but its status stays encoded from the day it is added, so rewriting a
 * manifest copies bytes.
 *
 * @param key its group's
 * @param origin its group's; null if that is the file itself
 * @param revision its group's
 * @param encoded the whole Avro record
 */
record Entry(
    String key,
    @Nullable String origin,
    String revision,
    Status status,
    long snapshotId,
    long sequenceNumber,
    String path,
    StructLike partition,
    long rows,
    long sizeBytes,
    ByteBuffer encoded) {
  enum Status {
    EXISTING,
    ADDED,
    DELETED
  }

  boolean isLive() {
    return status != Status.DELETED;
  }

  String fileName() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  Entry ofRevision(String newOrigin, String newRevision) {
    return new Entry(
        key,
        newOrigin,
        newRevision,
        status,
        snapshotId,
        sequenceNumber,
        path,
        partition,
        rows,
        sizeBytes,
        encoded);
  }
}
