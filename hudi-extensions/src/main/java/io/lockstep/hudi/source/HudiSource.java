package io.lockstep.hudi.source;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.lockstep.core.LockstepException;
import io.lockstep.core.run.Environment;
import io.lockstep.core.source.Source;
import io.lockstep.core.source.SourceTable;
import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A Hudi table as a source of commits. */
record HudiSource(String basePath, WriterProperties writer) implements Source {
  /** Each table's properties, and the timeline that they were last read with. */
  private static final Cache<String, Seen> SEEN =
      CacheBuilder.newBuilder().expireAfterWrite(Duration.ofHours(6)).softValues().build();

  private record Seen(TableConfig config, Set<FileInfo> listing) {}

  /**
   * Hudi's listings and its partition drops pass over it, and Delta's VACUUM skips hidden folders.
   */
  @Override
  public String privateFolder() {
    return ".hoodie/.lockstep";
  }

  @Override
  public SourceTable open(Environment environment) throws IOException {
    Storage storage = environment.storage();
    Seen seen = SEEN.getIfPresent(basePath);
    TableConfig config = seen == null ? TableConfig.read(storage, basePath) : seen.config;
    List<FileInfo> listing = storage.list(config.timelinePath());
    // Properties that matter change only together with the timeline, as in an upgrade.
    if (seen != null && (listing.isEmpty() || !seen.listing.equals(instants(listing)))) {
      config = TableConfig.read(storage, basePath);
      if (!config.timelinePath().equals(seen.config.timelinePath())) {
        listing = storage.list(config.timelinePath());
      }
    }
    Timeline timeline = Timeline.of(listing);
    if (timeline.restoring()) {
      throw new LockstepException(
          "A restore is under way, so the table has no state to publish. Sync again when it has finished.");
    }
    refuseHalfUpgraded(storage, config, listing);
    SEEN.put(basePath, new Seen(config, instants(listing)));
    return new HudiTable(environment, config, writer, timeline);
  }

  /** An upgrade to version 8 moves the instants one by one, and changes the properties last. */
  private static void refuseHalfUpgraded(
      Storage storage, TableConfig config, List<FileInfo> listing) throws IOException {
    if (config.version() < 8
        && listing.stream().anyMatch(file -> file.folder() && file.name().equals("timeline"))
        && !Timeline.of(storage.list(config.basePath() + "/.hoodie/timeline")).writes().isEmpty()) {
      throw new LockstepException(
          "The table is in the middle of an upgrade or downgrade. Sync again when Hudi has finished it.");
    }
  }

  private static Set<FileInfo> instants(List<FileInfo> listing) {
    return listing.stream().filter(file -> !file.folder()).collect(Collectors.toSet());
  }
}
