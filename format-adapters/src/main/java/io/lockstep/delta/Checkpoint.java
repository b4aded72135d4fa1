package io.lockstep.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockstep.core.view.Retired;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A checkpoint, whose parts may not all be written yet. A group's files are in the part that its
 * key hashes to.
 *
 * @param parts a power of two, unless another tool wrote it
 * @param sidecars whether the parts are V2 sidecars, which readers see only once a manifest lists
 *     them
 */
record Checkpoint(long version, int parts, boolean sidecars) {
  static final String SIDECARS = "_sidecars";

  private static final Pattern CLASSIC =
      Pattern.compile("(\\d{20})\\.checkpoint(?:\\.\\d+\\.(\\d+))?\\.parquet");

  /**
   * Hudi 0.14 and 0.15 want a third, numeric part in the name of every Parquet file that they see.
   */
  private static final Pattern SIDECAR =
      Pattern.compile(SIDECARS + "/lockstep_(\\d+)-\\d+-(\\d+)_0\\.parquet");

  /** The checkpoint that a file of the log is a part of. */
  static Optional<Checkpoint> of(String name) {
    for (Pattern naming : List.of(CLASSIC, SIDECAR)) {
      Matcher match = naming.matcher(name);
      if (match.matches()) {
        int parts = match.group(2) == null ? 1 : Integer.parseInt(match.group(2));
        return Optional.of(
            new Checkpoint(Long.parseLong(match.group(1)), parts, name.startsWith(SIDECARS)));
      }
    }
    return Optional.empty();
  }

  /** Counts from 0. Relative to the log's folder. */
  String partName(int part) {
    if (sidecars) {
      return SIDECARS + "/lockstep_" + version + "-" + part + "-" + parts + "_0.parquet";
    }
    return LogFolder.padded(version)
        + (parts == 1
            ? ".checkpoint.parquet"
            : String.format(Locale.ROOT, ".checkpoint.%010d.%010d.parquet", part + 1, parts));
  }

  String manifestName() {
    return LogFolder.padded(version)
        + ".checkpoint."
        + UUID.nameUUIDFromBytes(partName(0).getBytes(UTF_8))
        + ".json";
  }

  /** Stored in views, so the hash must never change. */
  int partOf(String key) {
    return (int) (Retired.hash(key) & (parts - 1));
  }

  /** The parts of this checkpoint that hold the groups of one part of another. */
  IntStream partsOverlapping(Checkpoint other, int otherPart) {
    int step = Math.min(parts, other.parts);
    return IntStream.iterate(otherPart % step, part -> part < parts, part -> part + step);
  }
}
