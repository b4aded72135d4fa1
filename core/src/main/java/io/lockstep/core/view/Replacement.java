package io.lockstep.core.view;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * One group's change.
 *
 * @param before null if the group is new
 * @param after null if it has no rows any more
 * @param deletedRows the positions in {@code after}'s base file that readers must skip
 */
public record Replacement(
    String key, @Nullable Published before, @Nullable Published after, RoaringBitmap deletedRows) {
  public static Replacement removal(String key, @Nullable Published before) {
    return new Replacement(key, before, null, new RoaringBitmap());
  }

  public List<ViewFile> removed() {
    return onlyIn(before, after);
  }

  public List<ViewFile> added() {
    return onlyIn(after, before);
  }

  private static List<ViewFile> onlyIn(@Nullable Published these, @Nullable Published those) {
    return these == null
        ? List.of()
        : these.files().stream().filter(file -> those == null || !those.holds(file)).toList();
  }
}
