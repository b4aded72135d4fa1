package io.lockstep.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/**
 * An HDFS of one name node and one data node, on loopback and in this JVM. The nodes are started
 * directly, because {@code MiniDFSCluster} needs a mocking library.
 */
public final class Hdfs implements AutoCloseable {
  private static final String ANY_PORT = "127.0.0.1:0";
  private static final int START_ATTEMPTS = 600;

  private final NameNode nameNode;
  private final DataNode dataNode;

  private Hdfs(NameNode nameNode, DataNode dataNode) {
    this.nameNode = nameNode;
    this.dataNode = dataNode;
  }

  public static Hdfs start(Path folder) throws IOException, InterruptedException {
    DefaultMetricsSystem.setMiniClusterMode(true);
    Configuration hadoop = new Configuration();
    hadoop.set("fs.defaultFS", "hdfs://" + ANY_PORT);
    hadoop.set("dfs.namenode.name.dir", folder.resolve("names").toUri().toString());
    hadoop.set("dfs.datanode.data.dir", folder.resolve("blocks").toUri().toString());
    hadoop.set("dfs.namenode.http-address", ANY_PORT);
    hadoop.set("dfs.datanode.address", ANY_PORT);
    hadoop.set("dfs.datanode.http.address", ANY_PORT);
    hadoop.set("dfs.datanode.ipc.address", ANY_PORT);
    hadoop.set("dfs.datanode.hostname", "127.0.0.1");
    hadoop.setBoolean("dfs.namenode.edits.noeditlogchannelflush", true);
    NameNode.format(hadoop);
    NameNode nameNode = NameNode.createNameNode(new String[0], hadoop);
    hadoop.set("fs.defaultFS", uri(nameNode));
    Hdfs hdfs = new Hdfs(nameNode, DataNode.createDataNode(new String[0], hadoop));
    for (int attempt = 0; nameNode.getNamesystem().getCapacityRemaining() == 0; attempt++) {
      if (attempt == START_ATTEMPTS) {
        hdfs.close();
        throw new IOException("The data node did not join.");
      }
      Thread.sleep(100);
    }
    return hdfs;
  }

  /** An {@code hdfs://} folder that no other test uses. */
  public String newFolder() {
    return uri(nameNode) + "/" + UUID.randomUUID();
  }

  public Configuration configuration() {
    Configuration hadoop = new Configuration();
    hadoop.setInt("dfs.replication", 1);
    return hadoop;
  }

  @Override
  public void close() {
    dataNode.shutdown();
    nameNode.stop();
  }

  private static String uri(NameNode nameNode) {
    return "hdfs://127.0.0.1:" + nameNode.getNameNodeAddress().getPort();
  }
}
