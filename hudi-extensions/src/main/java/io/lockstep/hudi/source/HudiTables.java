package io.lockstep.hudi.source;

import io.lockstep.catalog.Catalogs;
import io.lockstep.core.Json;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.run.Executors;
import io.lockstep.core.source.Source;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.sync.Table;
import io.lockstep.core.sync.TableSync;
import io.lockstep.core.view.Targets;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * Puts together what syncing one Hudi table takes. The hooks and the command line both start here.
 */
public final class HudiTables {
  /**
   * "0" or "1": the line of the Hudi that hosts the plugin. The lines merge late records
   * differently.
   */
  public static final String HOST_VERSION = "lockstep.host.hudi.major";

  private HudiTables() {}

  /**
   * Does no I/O.
   *
   * @param properties Lockstep's settings, among any others of the writer's
   * @throws ConfigException if a setting cannot be used
   */
  public static TableSync open(
      String basePath, Map<String, String> properties, Configuration hadoop, Executors executors) {
    Settings settings = Settings.parse(properties);
    String base = Storages.qualify(basePath, hadoop);
    String viewsPath = settings.get(Setting.VIEWS_PATH);
    String root = viewsPath.isEmpty() ? base : Storages.qualify(viewsPath, hadoop);
    if (root.startsWith(base + "/")) {
      throw new ConfigException(
          "%s lies inside the table, where Hudi may take it for a partition. Choose a folder outside it."
              .formatted(Setting.VIEWS_PATH.key()));
    }
    Source source = new HudiSource(base, WriterProperties.of(properties));
    return new TableSync(
        new Table(
            source,
            root,
            Targets.chosen(settings),
            Catalogs.configured(settings, hadoop),
            settings,
            hadoop,
            executors));
  }

  /** The views' columns and field IDs, for {@link FieldIds#assign}; empty before the first sync. */
  public static String fieldIds(
      String basePath, Map<String, String> properties, Configuration hadoop) {
    return open(basePath, properties, hadoop, Executors.NONE).columns().map(Json::write).orElse("");
  }
}
