package io.lockstep.core.describe;

import io.lockstep.core.LockstepException;
import io.lockstep.core.schema.Partition;

/** A file holds several values of a partition field, so the view must do without that field. */
public final class PartitionMismatch extends LockstepException {
  private static final long serialVersionUID = 1L;

  private final Partition partition;

  PartitionMismatch(Partition partition, String path) {
    super(
        "%s holds more than one %s value of `%s`"
            .formatted(path, partition.transform().icebergName(), partition.column()));
    this.partition = partition;
  }

  public Partition partition() {
    return partition;
  }
}
