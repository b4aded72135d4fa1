package io.lockstep.delta;

import static java.util.Objects.requireNonNull;

import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Setting.Checkpoints;
import io.lockstep.core.config.Settings;
import io.lockstep.core.source.SourceTable;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewContext;
import java.util.NavigableMap;
import java.util.concurrent.TimeUnit;

/**
 * Chooses between classic and V2 checkpoints.
 *
 * <p>Hudi 0.14 and 0.15 fail on a classic checkpoint's name when they restore a partitioned table
 * or build its metadata table. Sidecars can have names that they accept, but need a reader feature.
 * So the sidecars are written from the start for our own use, and the feature waits until the log
 * must be trimmed.
 */
record CheckpointStyle(ViewContext context, SourceTable source, Settings settings) {
  private static final int MOST_COMMITS_WITHOUT_CHECKPOINT = 1_000;
  private static final int FEWEST_COMMITS_WORTH_TRIMMING = 10;

  boolean usesSidecars(Identity identity) {
    Checkpoints choice = settings.get(Setting.DELTA_CHECKPOINTS);
    boolean inSourcesWay =
        source.parsesForeignParquetNames() && context.root().equals(context.sourcePath());
    return identity.hasV2Checkpoints()
        || choice == Checkpoints.V2
        || (choice == Checkpoints.AUTO && inSourcesWay);
  }

  boolean needsFeature(Identity identity, LogFolder log) {
    NavigableMap<Long, View.Version> commits = log.commits();
    if (settings.get(Setting.DELTA_CHECKPOINTS) == Checkpoints.V2) {
      return true;
    } else if (!usesSidecars(identity) || commits.size() < FEWEST_COMMITS_WORTH_TRIMMING) {
      return false;
    }
    int cap = settings.get(Setting.RETENTION_COMMITS);
    long ageMillis =
        System.currentTimeMillis()
            - requireNonNull(log.file(commits.firstKey(), LogFolder.commitName(commits.firstKey())))
                .modifiedMillis();
    return commits.size()
            >= (cap > 0
                ? Math.min(cap, MOST_COMMITS_WITHOUT_CHECKPOINT)
                : MOST_COMMITS_WITHOUT_CHECKPOINT)
        || ageMillis >= TimeUnit.HOURS.toMillis(settings.get(Setting.RETENTION_HOURS));
  }
}
