package io.lockstep.it.catalog;

import io.lockstep.it.HudiTable;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** The Hive Metastore in Spark's jars, on loopback. Hive allows one in a JVM, so tests share it. */
record Metastore(String uri, HiveConf conf) {
  private static Metastore shared;

  static synchronized Metastore shared() throws Exception {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** Makes the table's writer register it here, under the given name and its suffixes. */
  HudiTable register(HudiTable table, String database, String name) {
    return table
        .option("hoodie.table.name", name)
        .option("hoodie.lockstep.catalogs", "hive")
        .option("hoodie.lockstep.catalog.hive.uri", uri)
        .option("hoodie.lockstep.catalog.hive.database", database);
  }

  private static Metastore start() throws Exception {
    Path warehouse = Files.createTempDirectory(Path.of("").toAbsolutePath(), "warehouse");
    HiveConf conf = new HiveConf();
    Map.of(
            "javax.jdo.option.ConnectionURL", "jdbc:derby:memory:shared-metastore;create=true",
            "hive.metastore.warehouse.dir", warehouse.toUri().toString(),
            "datanucleus.schema.autoCreateAll", "true",
            "hive.metastore.schema.verification", "false",
            "hive.metastore.try.direct.sql", "false")
        .forEach(conf::set);
    IHMSHandler handler =
        RetryingHMSHandler.getProxy(conf, new HiveMetaStore.HMSHandler("test", conf, false), false);
    TxnDbUtil.prepDb(conf);
    TServerSocket socket = new TServerSocket(new InetSocketAddress("127.0.0.1", 0));
    TThreadPoolServer server =
        new TThreadPoolServer(
            new TThreadPoolServer.Args(socket).processor(new TSetIpAddressProcessor<>(handler)));
    Thread thread = new Thread(server::serve, "metastore");
    thread.setDaemon(true);
    thread.start();
    return new Metastore("thrift://127.0.0.1:" + socket.getServerSocket().getLocalPort(), conf);
  }
}
