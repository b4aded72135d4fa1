package io.lockstep.core.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.List;
import java.util.Set;

/**
 * What the version before had, and a version no longer has.
 *
 * @param origins a {@link #hash} of each origin that left. When the source deletes one of them, all
 *     older versions expire.
 * @param ownFiles the paths of our own files to delete once all older versions have expired
 */
public record Retired(Set<Long> origins, List<String> ownFiles) {
  public static final Retired NOTHING = new Retired(Set.of(), List.of());

  /** Stored in views, so it must never change. A collision only expires history early. */
  public static long hash(String origin) {
    return Hashing.farmHashFingerprint64().hashString(origin, UTF_8).asLong();
  }
}
