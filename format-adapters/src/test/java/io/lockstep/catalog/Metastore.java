package io.lockstep.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.Reflection;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.thrift.TException;
import org.apache.thrift.server.TServer;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** A real Hive Metastore over Derby. It keeps the default check of column types. */
final class Metastore implements TestCatalog {
  final HiveConf conf = new HiveConf();
  final HiveMetaStoreClient client;

  private final AtomicInteger requests = new AtomicInteger();
  private final Queue<Socket> connections = new ConcurrentLinkedQueue<>();
  private final IHMSHandler handler;
  private TServer server;
  private int port;

  Metastore(Path folder) throws Exception {
    System.setProperty("derby.stream.error.file", folder.resolve("derby.log").toString());
    conf.set("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
    conf.set("hive.metastore.warehouse.dir", folder.toUri().toString());
    conf.set("datanucleus.schema.autoCreateAll", "true");
    conf.set("datanucleus.connectionPoolingType", "HikariCP");
    conf.set("hive.metastore.schema.verification", "false");
    conf.set("hive.metastore.try.direct.sql", "false");
    IHMSHandler real =
        RetryingHMSHandler.getProxy(conf, new HiveMetaStore.HMSHandler("test", conf, false), false);
    TxnDbUtil.prepDb(conf);
    handler =
        Reflection.newProxy(
            IHMSHandler.class,
            (proxy, method, arguments) -> {
              requests.incrementAndGet();
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    listen();
    HiveConf remote = new HiveConf();
    remote.set("hive.metastore.uris", address().get("uri"));
    client = new HiveMetaStoreClient(remote);
    client.createDatabase(new Database(CatalogContract.DATABASE, null, null, null));
  }

  @Override
  public Map<String, String> address() {
    return Map.of("uri", "thrift://127.0.0.1:" + port);
  }

  @Override
  public void setDown(boolean down) throws Exception {
    if (down) {
      close();
    } else {
      listen();
      client.reconnect();
    }
  }

  @Override
  public OptionalInt requests() {
    return OptionalInt.of(requests.get());
  }

  @Override
  public String metadataFile(TableName name) throws TException {
    Map<String, String> parameters = external(name).getParameters();
    assertThat(parameters).containsEntry("table_type", "ICEBERG");
    return parameters.get("metadata_location");
  }

  @Override
  public void registerIceberg(TableName name, String metadataFile) throws TException {
    register(
        name,
        SampleTable.load(metadataFile).location(),
        Map.of("table_type", "ICEBERG", "metadata_location", metadataFile, "EXTERNAL", "TRUE"));
  }

  @Override
  public String deltaLocation(TableName name) throws TException {
    Table table = external(name);
    assertThat(table.getParameters()).containsEntry("spark.sql.sources.provider", "delta");
    return table.getSd().getSerdeInfo().getParameters().get("path");
  }

  @Override
  public void registerFolder(TableName name, String provider, String location) throws TException {
    register(name, location, Map.of("spark.sql.sources.provider", provider, "EXTERNAL", "TRUE"));
  }

  @Override
  public List<String> columns(TableName name) throws TException {
    return get(name).getSd().getCols().stream()
        .map(column -> TestCatalog.column(column.getName(), column.getType(), column.getComment()))
        .toList();
  }

  @Override
  public void drop(TableName name) throws TException {
    client.dropTable(name.database(), name.table(), true, false, true);
  }

  @Override
  public void close() throws IOException {
    server.stop();
    for (Socket connection : connections) {
      connection.close();
    }
  }

  Table get(TableName name) throws TException {
    return client.getTable(name.database(), name.table());
  }

  void register(TableName name, String location, Map<String, String> parameters) throws TException {
    StorageDescriptor storage = new StorageDescriptor();
    storage.setLocation(location);
    storage.setCols(List.of(new FieldSchema("theirs", "int", null)));
    storage.setSerdeInfo(new SerDeInfo(null, null, Map.of("path", location)));
    Table table = new Table();
    table.setDbName(name.database());
    table.setTableName(name.table());
    table.setTableType("EXTERNAL_TABLE");
    table.setSd(storage);
    table.setParameters(parameters);
    client.createTable(table);
  }

  private Table external(TableName name) throws TException {
    Table table = get(name);
    assertThat(table.getTableType()).isEqualTo("EXTERNAL_TABLE");
    return table;
  }

  private void listen() throws Exception {
    ServerSocket socket =
        new ServerSocket() {
          @Override
          public Socket accept() throws IOException {
            Socket connection = super.accept();
            connections.add(connection);
            return connection;
          }
        };
    socket.setReuseAddress(true);
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    port = socket.getLocalPort();
    server =
        new TThreadPoolServer(
            new TThreadPoolServer.Args(new TServerSocket(socket))
                .processor(new TSetIpAddressProcessor<>(handler)));
    Thread thread = new Thread(server::serve, "metastore");
    thread.setDaemon(true);
    thread.start();
  }
}
