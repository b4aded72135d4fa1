package io.lockstep.catalog;

import io.lockstep.core.catalog.CatalogFollower;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Settings;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Turns settings into followers. */
public final class Catalogs {
  private Catalogs() {}

  /**
   * One follower for each configured catalog and each synced format that it takes. This makes no
   * request and loads no client: a follower connects when first used, and the process shares its
   * connections.
   *
   * @throws ConfigException if the catalogs' settings cannot be used
   */
  public static List<CatalogFollower> configured(Settings settings, Configuration hadoop) {
    List<CatalogFollower> followers = new ArrayList<>();
    for (CatalogConfig catalog : CatalogConfig.parse(settings)) {
      for (String format : catalog.formats()) {
        followers.add(new Follower(catalog, format, hadoop));
      }
    }
    return List.copyOf(followers);
  }
}
