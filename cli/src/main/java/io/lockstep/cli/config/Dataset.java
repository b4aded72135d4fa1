package io.lockstep.cli.config;

import com.google.common.collect.Maps;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.run.Environment;
import io.lockstep.core.sync.Table;
import io.lockstep.core.sync.TableSync;
import io.lockstep.core.view.Target;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One table that a command works on.
 *
 * @param partitionSpec what an XTable dataset file claims of the table
 */
public record Dataset(TableSync sync, @Nullable PartitionClaim partitionSpec) {
  public String path() {
    return sync.table().source().basePath();
  }

  /** The target of one of the synced formats, in any letter case. */
  public Target target(String format) {
    Map<String, Target> targets = Maps.uniqueIndex(sync.table().targets(), Target::format);
    Target target = targets.get(format.strip().toUpperCase(Locale.ROOT));
    if (target == null) {
      throw new ConfigException(
          "Cannot use the format '%s': it is not among the synced ones, %s."
              .formatted(format, String.join(" and ", targets.keySet())));
    }
    return target;
  }

  /** The same table with one view. */
  public Dataset only(Target target) {
    Table all = sync.table();
    Table one =
        new Table(
            all.source(),
            all.root(),
            List.of(target),
            all.catalogs(),
            all.settings(),
            all.hadoop(),
            all.executors());
    return new Dataset(new TableSync(one), partitionSpec);
  }

  /** Throws a {@link ConfigException} if the table is partitioned otherwise than was claimed. */
  public void checkPartitions() throws IOException {
    if (partitionSpec != null) {
      Environment environment = sync.table().newEnvironment();
      environment
          .tasks()
          .run(partitionSpec, spec -> spec.check(sync.table().source().open(environment)));
    }
  }
}
