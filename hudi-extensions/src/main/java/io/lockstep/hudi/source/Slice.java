package io.lockstep.hudi.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files that make a file group's rows at one moment. */
record Slice(@Nullable DataFile base, List<DataFile> logs) {
  /** The file whose deletion by the cleaner ends the slice. */
  DataFile origin() {
    return base != null ? base : logs.get(0);
  }
}
