package io.lockstep.core.view;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what views know between the syncs of one process. Whoever takes an entry has it alone and
 * must check it against storage; a sync that fails never puts it back.
 */
public final class WarmHeads<T> {
  private final Cache<List<String>, T> heads =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofHours(6)).softValues().build();

  public @Nullable T take(ViewContext context) {
    return heads.asMap().remove(key(context));
  }

  public void put(ViewContext context, T head) {
    heads.put(key(context), head);
  }

  private static List<String> key(ViewContext context) {
    return List.of(context.root(), context.sourcePath());
  }
}
