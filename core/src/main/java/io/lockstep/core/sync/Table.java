package io.lockstep.core.sync;

import com.google.common.collect.Lists;
import io.lockstep.core.catalog.CatalogFollower;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.run.Environment;
import io.lockstep.core.run.Executors;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.run.WatchedStorage;
import io.lockstep.core.source.Source;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.Target;
import io.lockstep.core.view.ViewContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;

/**
 * Everything that syncing one table takes.
 *
 * @param root the folder that holds the views: the source's base path, unless they live elsewhere
 */
public record Table(
    Source source,
    String root,
    List<Target> targets,
    List<CatalogFollower> catalogs,
    Settings settings,
    Configuration hadoop,
    Executors executors) {
  /** A fresh environment for one operation, with its own time limit and count of requests. */
  public Environment newEnvironment() {
    Tasks tasks = new Tasks(Duration.ofSeconds(settings.get(Setting.TIMEOUT_SECONDS)));
    return new Environment(new WatchedStorage(Storages.of(hadoop), tasks), hadoop, tasks);
  }

  public ViewContext context(Target target, Environment environment) {
    String folder = ownFolder() + "/" + target.format().toLowerCase(Locale.ROOT);
    return new ViewContext(environment, source.basePath(), root, folder);
  }

  /** The folder of stand-ins, manifests and markers. */
  public String ownFolder() {
    return root + "/" + (root.equals(source.basePath()) ? source.privateFolder() : ".lockstep");
  }

  /** The settings of one view, which name only the catalogs that follow it. */
  Settings settingsOf(Target target) {
    return settings.narrowed(
        Setting.CATALOGS, Lists.transform(catalogsOf(target), CatalogFollower::name));
  }

  List<CatalogFollower> catalogsOf(Target target) {
    return catalogs.stream().filter(catalog -> catalog.format().equals(target.format())).toList();
  }
}
