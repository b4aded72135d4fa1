package io.lockstep.catalog;

import io.lockstep.catalog.CatalogClient.Entry;
import io.lockstep.catalog.Connections.Connection;
import io.lockstep.core.LockstepException;
import io.lockstep.core.catalog.CatalogFollower;
import io.lockstep.core.catalog.CatalogPosition;
import io.lockstep.core.catalog.ViewHead;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NotAuthorizedException;

/** The rules that hold for every catalog: take no foreign entry, and move only forward. */
final class Follower implements CatalogFollower {
  /** Each lost race means that another writer moved the entry, so few rounds are ever needed. */
  private static final int MAX_ROUNDS = 10;

  private final CatalogConfig config;
  private final String format;
  private final Configuration hadoop;

  Follower(CatalogConfig config, String format, Configuration hadoop) {
    this.config = config;
    this.format = format;
    this.hadoop = hadoop;
  }

  @Override
  public String name() {
    return config.name();
  }

  @Override
  public String format() {
    return format;
  }

  @Override
  public void follow(ViewHead head) throws IOException {
    TableName name = config.names().tableName(head);
    withConnection(
        name,
        connection -> {
          if (!connection.hasRegistered(name, head)) {
            advance(connection.client(), name, view(head));
            connection.registered(name, head);
          }
          return name;
        });
  }

  @Override
  public CatalogPosition position(ViewHead head) throws IOException {
    TableName name = config.names().tableName(head);
    StoredView view = view(head);
    Optional<Long> behind =
        withConnection(name, connection -> findOurs(connection.client(), name, view))
            .map(entry -> versionsBehind(entry.standing(), head));
    return new CatalogPosition(name.toString(), behind.orElse(null));
  }

  private void advance(CatalogClient client, TableName name, StoredView view) throws IOException {
    for (int round = 1; ; round++) {
      try {
        Optional<Entry> entry = findOurs(client, name, view);
        if (entry.isEmpty()) {
          if (view.isOnStorage()) {
            client.create(name, view);
          }
        } else if (mustMove(entry.get().standing(), view)) {
          entry.get().move().run();
        }
        return;
      } catch (CommitFailedException | AlreadyExistsException e) {
        if (round == MAX_ROUNDS) {
          throw e;
        }
      }
    }
  }

  /** Versions order the heads of one table. Between tables, or after a restore, storage decides. */
  private static boolean mustMove(Standing entry, StoredView view) {
    if (entry.current()) {
      return false;
    }
    if (!view.head().tableId().equals(entry.tableId())) {
      return view.isOnStorage();
    }
    return entry.version() <= view.head().version()
        || (!view.hasVersion(entry.version()) && view.isOnStorage());
  }

  private static long versionsBehind(Standing entry, ViewHead head) {
    if (entry.current()) {
      return 0;
    }
    if (!head.tableId().equals(entry.tableId()) || entry.version() == Standing.UNKNOWN_VERSION) {
      return Math.max(1, head.version());
    }
    return Math.max(0, head.version() - entry.version());
  }

  private Optional<Entry> findOurs(CatalogClient client, TableName name, StoredView view)
      throws IOException {
    Optional<Entry> entry = client.find(name, view);
    if (entry.isPresent() && !entry.get().standing().ours()) {
      throw new LockstepException(
          "the name belongs to another table, which is left as it is. Choose another name with %s, or remove that entry."
              .formatted(config.names().tableKey(format)));
    }
    return entry;
  }

  private StoredView view(ViewHead head) {
    return new StoredView(head, KeepingFileIO.over(hadoop));
  }

  private <T> T withConnection(TableName name, Call<T> call) throws IOException {
    try {
      try {
        return call.on(Connections.open(config, hadoop));
      } catch (NotAuthorizedException e) {
        // An OAuth2 token that could not be refreshed in time stays expired until we sign in again.
        Connections.discard(config, hadoop);
        return call.on(Connections.open(config, hadoop));
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      Secrets secrets = new Secrets(config.connectionOptions());
      String message =
          "Cannot keep %s current in catalog %s: %s"
              .formatted(name, config.name(), secrets.describe(e));
      if (e instanceof LockstepException) {
        throw new LockstepException(message, secrets.hideIn(e));
      }
      throw new IOException(message, secrets.hideIn(e));
    }
  }

  private interface Call<T> {
    T on(Connection connection) throws IOException;
  }
}
