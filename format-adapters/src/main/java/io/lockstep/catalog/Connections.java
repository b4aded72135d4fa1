package io.lockstep.catalog;

import com.google.common.base.Throwables;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.ExecutionError;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.lockstep.core.LockstepException;
import io.lockstep.core.catalog.ViewHead;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The process's open catalogs, shared by all tables with the same settings. Thread-safe. */
final class Connections {
  private static final Logger LOG = LoggerFactory.getLogger(Connections.class);
  private static final String HIVE_CLIENT = "org.apache.hadoop.hive.metastore.HiveMetaStoreClient";

  private static final Cache<List<Object>, Connection> OPEN =
      CacheBuilder.newBuilder()
          .expireAfterAccess(Duration.ofHours(6))
          .<List<Object>, Connection>removalListener(
              removed -> Objects.requireNonNull(removed.getValue()).close())
          .build();

  private Connections() {}

  static Connection open(CatalogConfig config, Configuration hadoop) throws IOException {
    try {
      return OPEN.get(key(config, hadoop), () -> new Connection(connect(config, hadoop)));
    } catch (ExecutionException | UncheckedExecutionException | ExecutionError e) {
      Throwable cause = Objects.requireNonNull(e.getCause());
      Throwables.throwIfUnchecked(cause);
      throw new IOException(cause);
    }
  }

  static void discard(CatalogConfig config, Configuration hadoop) {
    OPEN.invalidate(key(config, hadoop));
  }

  /** Whether the writer's class path has a class. It is not loaded. */
  static boolean hasClass(String name) {
    return Connections.class.getClassLoader().getResource(name.replace('.', '/') + ".class")
        != null;
  }

  private static List<Object> key(CatalogConfig config, Configuration hadoop) {
    return List.of(
        config.name(), config.connectionOptions(), hadoop.get("hive.metastore.uris", ""));
  }

  private static CatalogClient connect(CatalogConfig config, Configuration hadoop) {
    return switch (config.type()) {
      case HIVE -> {
        requireHiveClient();
        yield HiveClient.connect(config, hadoop);
      }
      case GLUE -> GlueClient.connect(config);
      case UNITY -> new UnityClient(config);
      case JDBC -> JdbcClient.connect(config, hadoop);
      case REST -> IcebergClient.rest(config, hadoop);
      case CUSTOM -> IcebergClient.custom(config, hadoop);
    };
  }

  /** Checked here because {@link HiveClient} does not even load without it. */
  private static void requireHiveClient() {
    if (!hasClass(HIVE_CLIENT)) {
      throw new LockstepException(
          "the Hive Metastore client is not on the class path. Add org.apache.hive:hive-metastore:2.3.9 with its dependencies, or use a Spark build with Hive support.");
    }
  }

  /** A client, and the heads that this process has registered through it. */
  static final class Connection {
    private final CatalogClient client;

    /**
     * Soon forgotten, so that an entry which someone else changes is mended on an idle table too.
     */
    private final Cache<TableName, List<Object>> heads =
        CacheBuilder.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

    private Connection(CatalogClient client) {
      this.client = client;
    }

    CatalogClient client() {
      return client;
    }

    boolean hasRegistered(TableName name, ViewHead head) {
      return identity(head).equals(heads.getIfPresent(name));
    }

    void registered(TableName name, ViewHead head) {
      heads.put(name, identity(head));
    }

    private static List<Object> identity(ViewHead head) {
      return List.of(head.location(), head.tableId(), head.version());
    }

    private void close() {
      try {
        client.close();
      } catch (IOException | RuntimeException e) {
        // The message is left out, as it may hold a secret.
        LOG.warn("Cannot close a catalog client: {}", e.getClass().getName());
      }
    }
  }
}
