package io.lockstep.core.view;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a view holds of one group.
 *
 * @param origin as in {@link io.lockstep.core.source.SourceGroup}
 * @param revision of the amendments that are applied; empty for none
 * @param files at most one base file and one of amended rows, and at least one of the two
 */
public record Published(String origin, String revision, List<ViewFile> files) {
  public @Nullable ViewFile base() {
    return files.stream()
        .filter(file -> file.role() != ViewFile.Role.AMENDED)
        .findFirst()
        .orElse(null);
  }

  /** Whether it is just the source's file, and so the same in every format. */
  public boolean isPlain() {
    return revision.isEmpty() && files.get(0).role() == ViewFile.Role.SOURCE;
  }

  public boolean holds(ViewFile file) {
    return files.stream().anyMatch(own -> own.path().equals(file.path()));
  }
}
