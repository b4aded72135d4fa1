package io.lockstep.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.cli.Lockstep;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.TableShape;
import java.nio.file.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line has no Spark to borrow a metastore client from, so it carries its own. */
class CommandLineCatalogIT {
  @Test
  void keepsTheMetastoreCurrent(@TempDir Path base) throws Exception {
    String uri = Metastore.shared().uri();
    SyntheticTable table = SyntheticTable.create(base, TableShape.SMALL);
    for (int commit = 0; commit < 2; commit++) {
      table.insert(2);
      Lockstep.run(
              "sync",
              base,
              "--conf=hoodie.lockstep.catalogs=hive",
              "--conf=hoodie.lockstep.catalog.hive.uri=" + uri,
              "--conf=hoodie.lockstep.catalog.hive.database=operators")
          .assertSucceeded();
    }

    HiveConf remote = new HiveConf();
    remote.set("hive.metastore.uris", uri);
    HiveMetaStoreClient client = new HiveMetaStoreClient(remote);
    assertThat(client.getAllTables("operators"))
        .containsExactlyInAnyOrder("synthetic_iceberg", "synthetic_delta");
    assertThat(client.getTable("operators", "synthetic_iceberg").getParameters())
        .containsEntry("metadata_location", base + "/metadata/v2.metadata.json");
    client.close();
  }
}
