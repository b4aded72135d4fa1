package io.lockstep.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Rows;
import io.lockstep.it.Spark;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The bundle uses the writer's JDBC driver, and a catalog class built for the writer's Iceberg. */
class CatalogClassIT {
  @Test
  void sparkReadsTheEntriesOfBoth(@TempDir Path folder) {
    Map<String, String> options =
        Map.of(
            "uri",
            "jdbc:sqlite:" + folder.resolve("catalog.db"),
            "warehouse",
            folder.toString(),
            "jdbc.busy_timeout",
            "60000");
    SparkSession reader = Spark.newReader();
    reader.conf().set("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog");
    reader.conf().set("spark.sql.catalog.lake.type", "jdbc");
    options.forEach((key, value) -> reader.conf().set("spark.sql.catalog.lake." + key, value));
    reader.sql("CREATE NAMESPACE lake.shop");

    List<String> catalogs = List.of("jdbc", "own");
    HudiTable table =
        HudiTable.at(folder.resolve("table"))
            .partitionedBy("city")
            .option("hoodie.lockstep.catalogs", String.join(",", catalogs))
            .option("hoodie.lockstep.catalog.own.catalog-impl", Own.class.getName());
    for (String catalog : catalogs) {
      String prefix = "hoodie.lockstep.catalog." + catalog + ".";
      options.forEach((key, value) -> table.option(prefix + key, value));
      table
          .option(prefix + "catalog-name", "lake")
          .option(prefix + "database", "shop")
          .option(prefix + "table", catalog);
    }
    table
        .upsert("SELECT id, 'Oslo' AS city FROM range(3)")
        .upsert("SELECT id, 'Oslo' AS city, IF(id < 0, NULL, 'new') AS note FROM range(2, 4)");

    for (String catalog : catalogs) {
      assertThat(Rows.of(reader.table("lake.shop." + catalog))).isEqualTo(Rows.of(table.hudi()));
    }
  }

  /** A user's catalog class. */
  public static final class Own extends JdbcCatalog {}
}
