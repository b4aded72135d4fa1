package io.lockstep.catalog;

import com.google.common.base.Throwables;
import io.lockstep.core.LockstepException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.ClientPoolImpl;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;

/** Hive Metastore, through the writer's Thrift client. */
final class HiveClient implements CatalogClient {
  private static final String URIS = "hive.metastore.uris";

  /** Without it the metastore lists every file under the table's location. */
  private static final String NO_STATISTICS = "DO_NOT_UPDATE_STATS";

  /** The width of COLUMNS_V2.TYPE_NAME in metastore schemas before 2.3. */
  private static final int MAX_TYPE_CHARS = 4000;

  private final Pool pool;
  private final boolean locks;
  private final String lockKey;
  private final String s3Scheme;

  private HiveClient(CatalogConfig config, HiveConf conf) {
    this.pool = new Pool(conf);
    this.locks = config.flag("lock", true);
    this.lockKey = config.key("lock");
    this.s3Scheme =
        config
            .get("s3-scheme")
            .orElse(KeepingFileIO.knowsS3Scheme(conf) ? "s3" : "s3a")
            .toLowerCase(Locale.ROOT);
  }

  static CatalogClient connect(CatalogConfig config, Configuration hadoop) {
    HiveConf conf = new HiveConf(hadoop, HiveConf.class);
    // The next sync is the retry, and the writer is waiting for this one.
    conf.set("hive.metastore.connect.retries", "1");
    conf.set("hive.metastore.client.connect.retry.delay", "0s");
    conf.set("hive.metastore.client.socket.timeout", "60s");
    config.clientOptions().forEach(conf::set);
    config.get("uri").ifPresent(uri -> conf.set(URIS, uri));
    if (conf.get(URIS, "").isBlank()) {
      // The client would start a private metastore in the working directory.
      throw new LockstepException(
          "no metastore address is known. Set %s, or %s in hive-site.xml."
              .formatted(config.key("uri"), URIS));
    }
    return new HiveClient(config, conf);
  }

  @Override
  public Optional<Entry> find(TableName name, StoredView view) throws IOException {
    return call(client -> get(client, name))
        .map(table -> new Entry(standing(table, view), () -> move(name, table, view)));
  }

  @Override
  public void create(TableName name, StoredView view) throws IOException {
    StorageDescriptor storage = new StorageDescriptor();
    storage.setInputFormat(MetastoreTable.inputFormat(view));
    storage.setOutputFormat(MetastoreTable.outputFormat(view));
    storage.setSerdeInfo(new SerDeInfo(name.table(), MetastoreTable.SERDE, new HashMap<>()));
    Table blank = new Table();
    blank.setDbName(name.database());
    blank.setTableName(name.table());
    blank.setOwner(UserGroupInformation.getCurrentUser().getShortUserName());
    blank.setSd(storage);
    blank.setPartitionKeys(new ArrayList<>());
    blank.setParameters(Map.of(NO_STATISTICS, "true"));
    Table table = pointedAt(view, blank);
    call(
        client -> {
          try {
            createDatabaseIfMissing(client, name.database());
            client.createTable(table);
            return table;
          } catch (TException e) {
            // The loser of a close race gets a constraint violation from the metastore's database.
            if (e instanceof AlreadyExistsException || get(client, name).isPresent()) {
              throw new CommitFailedException(e, "%s was created by another writer", name);
            }
            throw e;
          }
        });
  }

  @Override
  public void close() {
    pool.close();
  }

  private static void createDatabaseIfMissing(IMetaStoreClient client, String name)
      throws TException {
    if (!hasDatabase(client, name)) {
      Database database = new Database();
      database.setName(name);
      try {
        client.createDatabase(database);
      } catch (TException e) {
        if (!hasDatabase(client, name)) {
          throw e;
        }
      }
    }
  }

  private static boolean hasDatabase(IMetaStoreClient client, String name) throws TException {
    try {
      return client.getDatabase(name) != null;
    } catch (NoSuchObjectException e) {
      return false;
    }
  }

  private void move(TableName name, Table read, StoredView view) throws IOException {
    // A Delta entry holds no pointer, so a lost race costs it nothing that engines use.
    HiveLock lock =
        locks && view.isIceberg() ? call(c -> HiveLock.acquire(c, name, lockKey)) : null;
    try {
      call(
          client -> {
            if (lock != null && !get(client, name).equals(Optional.of(read))) {
              throw new CommitFailedException("%s was changed by another writer", name);
            }
            Table moved = pointedAt(view, read);
            alter(client, read, moved);
            return moved;
          });
    } finally {
      if (lock != null) {
        call(lock::release);
      }
    }
  }

  private static void alter(IMetaStoreClient client, Table read, Table moved) throws TException {
    try {
      alterIfUnchanged(client, read, moved);
    } catch (InvalidOperationException e) {
      if (!String.valueOf(e.getMessage()).contains("types incompatible")) {
        throw e;
      }
      // The metastore compares column types by position, so it refuses most drops and reorderings.
      // It has nothing to compare with an empty list, and engines take columns from the view.
      Table bare = read.deepCopy();
      bare.getSd().setCols(new ArrayList<>());
      alterIfUnchanged(client, read, bare);
      alterIfUnchanged(client, read, moved);
    }
  }

  /** Metastores from 2.3.10 and 4.0 check the expected value themselves; others ignore it. */
  private static void alterIfUnchanged(IMetaStoreClient client, Table read, Table table)
      throws TException {
    Map<String, String> context = new HashMap<>(Map.of(NO_STATISTICS, "true"));
    String pointer = read.getParameters().get(MetastoreTable.METADATA_LOCATION);
    if (pointer != null) {
      context.put("expected_parameter_key", MetastoreTable.METADATA_LOCATION);
      context.put("expected_parameter_value", pointer);
    }
    try {
      client.alter_table_with_environmentContext(
          read.getDbName(), read.getTableName(), table, new EnvironmentContext(context));
    } catch (TException e) {
      if (String.valueOf(e.getMessage()).contains("The table has been modified")) {
        throw new CommitFailedException(e, "%s was changed by another writer", read.getTableName());
      }
      throw e;
    }
  }

  private Table pointedAt(StoredView view, Table before) {
    String location = Locations.withS3Scheme(Locations.qualified(view.head().location()), s3Scheme);
    List<String> partitionKeys =
        before.getPartitionKeys().stream().map(FieldSchema::getName).toList();
    Table table = before.deepCopy();
    table.setTableType(MetastoreTable.EXTERNAL);
    table.setParameters(MetastoreTable.parameters(view, before.getParameters()));
    table.getSd().setLocation(location);
    table
        .getSd()
        .setCols(
            MetastoreTable.columns(view, MAX_TYPE_CHARS).stream()
                .filter(column -> !partitionKeys.contains(column.name()))
                .map(column -> new FieldSchema(column.name(), column.type(), column.comment()))
                .toList());
    if (!view.isIceberg()) {
      table.getSd().getSerdeInfo().putToParameters(MetastoreTable.PATH, location);
    }
    return table;
  }

  private static Standing standing(Table table, StoredView view) {
    Optional<StorageDescriptor> storage = Optional.ofNullable(table.getSd());
    String location =
        storage
            .map(StorageDescriptor::getSerdeInfo)
            .map(SerDeInfo::getParameters)
            .map(parameters -> parameters.get(MetastoreTable.PATH))
            .or(() -> storage.map(StorageDescriptor::getLocation))
            .orElse(null);
    return MetastoreTable.standing(
        view, Objects.requireNonNullElse(table.getParameters(), Map.of()), location);
  }

  private static Optional<Table> get(IMetaStoreClient client, TableName name) throws TException {
    try {
      return Optional.of(client.getTable(name.database(), name.table()));
    } catch (NoSuchObjectException e) {
      return Optional.empty();
    }
  }

  private <T> T call(ClientPool.Action<T, IMetaStoreClient, TException> action) throws IOException {
    try {
      return pool.run(action);
    } catch (TException e) {
      throw new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for the metastore");
    }
  }

  /**
   * Thrift clients are not thread-safe. A broken connection is opened again, once for each call.
   */
  private static final class Pool extends ClientPoolImpl<IMetaStoreClient, TException> {
    private static final int SIZE = 8;

    private final HiveConf conf;

    Pool(HiveConf conf) {
      super(SIZE, TTransportException.class, true);
      this.conf = conf;
    }

    @Override
    protected IMetaStoreClient newClient() {
      try {
        try {
          return HiveMetaStoreClient.class.getConstructor(HiveConf.class).newInstance(conf);
        } catch (NoSuchMethodException e) {
          // Hive 3 and 4 declare the parameter differently.
          return HiveMetaStoreClient.class.getConstructor(Configuration.class).newInstance(conf);
        }
      } catch (ReflectiveOperationException e) {
        throw unreachable(e);
      }
    }

    @Override
    protected IMetaStoreClient reconnect(IMetaStoreClient client) {
      try {
        client.reconnect();
        return client;
      } catch (TException e) {
        throw unreachable(e);
      }
    }

    @Override
    protected void close(IMetaStoreClient client) {
      client.close();
    }

    private IllegalStateException unreachable(Exception cause) {
      // Hive puts a whole stack trace into its message.
      String reason = Throwables.getRootCause(cause).toString().lines().findFirst().orElse("");
      return new IllegalStateException("cannot connect to " + conf.get(URIS) + ": " + reason);
    }
  }
}
