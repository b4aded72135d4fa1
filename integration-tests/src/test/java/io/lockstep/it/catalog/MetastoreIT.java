package io.lockstep.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.Child;
import io.lockstep.it.HudiTable;
import io.lockstep.it.Project;
import io.lockstep.it.Rows;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bundle reaches the metastore through Spark's client, and Spark's readers use the entries. */
class MetastoreIT {
  private static final List<String> ENTRIES =
      List.of("iceberg.shop.orders_iceberg", "shop.orders_delta");

  @Test
  void sparkReadsBothEntriesBesideHudisOwn(@TempDir Path folder) throws Exception {
    Metastore metastore = Metastore.shared();
    HudiTable table =
        metastore
            .register(HudiTable.at(folder), "shop", "orders")
            .partitionedBy("city")
            .option("hoodie.datasource.meta.sync.enable", true)
            .option("hoodie.datasource.hive_sync.mode", "hms")
            .option("hoodie.datasource.hive_sync.metastore.uris", metastore.uri())
            .option("hoodie.datasource.hive_sync.database", "shop")
            .option("hoodie.datasource.hive_sync.table", "orders")
            .upsert("SELECT id, 'Oslo' AS city FROM range(3)")
            .upsert("SELECT id, 'Oslo' AS city, IF(id < 0, NULL, 'new') AS note FROM range(2, 4)");

    HiveConf remote = new HiveConf();
    remote.set("hive.metastore.uris", metastore.uri());
    HiveMetaStoreClient client = new HiveMetaStoreClient(remote);
    assertThat(client.getAllTables("shop"))
        .containsExactlyInAnyOrder("orders", "orders_iceberg", "orders_delta");
    client.close();

    ProcessBuilder reader =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + Project.file("integration-tests/jvm.args"),
            Reader.class.getName(),
            metastore.uri());
    reader.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    String output = Child.run(reader).assertSucceeded().output();
    for (String entry : ENTRIES) {
      assertThat(output).contains(entry + Rows.of(table.hudi()));
    }
  }

  /** Runs in a JVM of its own, since Hive support cannot be added to the shared Spark. */
  static final class Reader {
    public static void main(String[] arguments) {
      try (SparkSession spark =
          SparkSession.builder()
              .enableHiveSupport()
              .config("spark.hadoop.hive.metastore.uris", arguments[0])
              .config("spark.sql.catalog.iceberg", "org.apache.iceberg.spark.SparkCatalog")
              .config("spark.sql.catalog.iceberg.type", "hive")
              .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
              .config(
                  "spark.sql.catalog.spark_catalog",
                  "org.apache.spark.sql.delta.catalog.DeltaCatalog")
              .getOrCreate()) {
        ENTRIES.forEach(entry -> System.out.println(entry + Rows.of(spark.table(entry))));
      }
    }
  }
}
