package io.lockstep.catalog;

import static io.lockstep.catalog.StoredView.DELTA;
import static io.lockstep.catalog.StoredView.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.catalog.CatalogClient.Entry;
import io.lockstep.core.catalog.CatalogFollower;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class HiveTest extends CatalogContract<Metastore> {
  HiveTest() {
    super("hive.properties");
  }

  @Override
  Metastore start(Path folder) throws Exception {
    return new Metastore(folder);
  }

  @Override
  int requestsPerCommit(String format) {
    return format.equals(ICEBERG) ? 5 : 1;
  }

  @Test
  void refusesToMoveAnEntryThatChangedSinceItWasRead() throws Exception {
    follower(ICEBERG).follow(table.head(ICEBERG));
    try (CatalogClient slow =
        HiveClient.connect(CatalogConfig.parse(settings(Map.of())).get(0), HADOOP)) {
      Entry read =
          slow.find(name(ICEBERG), new StoredView(table.append().head(ICEBERG), SampleTable.IO))
              .orElseThrow();
      follower(ICEBERG).follow(table.append().head(ICEBERG));
      assertThatThrownBy(read.move()::run).isInstanceOf(CommitFailedException.class);
    }
    assertCurrent(ICEBERG);
    assertThat(catalog.client.showLocks(new ShowLocksRequest()).getLocks()).isEmpty();
  }

  @Test
  void clearsTheLockOfAWriterThatWasKilled() throws Exception {
    CatalogFollower follower = follower(ICEBERG);
    follower.follow(table.head(ICEBERG));
    HiveLock.acquire(catalog.client, name(ICEBERG), "lock");
    try (Connection database =
            DriverManager.getConnection(catalog.conf.get("javax.jdo.option.ConnectionURL"));
        Statement statement = database.createStatement()) {
      statement.execute("UPDATE HIVE_LOCKS SET HL_LAST_HEARTBEAT = HL_LAST_HEARTBEAT - 3600000");
    }
    follower.follow(table.append().head(ICEBERG));
    assertCurrent(ICEBERG);
  }

  @Test
  void movesWithoutALockWhenTold() throws Exception {
    CatalogFollower follower = follower(ICEBERG, Map.of("lock", "False"));
    follower.follow(table.head(ICEBERG));
    int before = catalog.requests().orElseThrow();
    follower.follow(table.append().head(ICEBERG));
    assertThat(catalog.requests().orElseThrow() - before).isEqualTo(2);
    assertCurrent(ICEBERG);
  }

  @Test
  void makesAManagedEntryExternalAndKeepsUsersParameters() throws Exception {
    catalog.register(
        name(DELTA),
        table.base().toString(),
        Map.of(
            "spark.sql.sources.provider",
            "DELTA",
            "team",
            "sales",
            "external.table.purge",
            "true"));
    assertThat(catalog.get(name(DELTA)).getTableType()).isEqualTo("MANAGED_TABLE");
    follower(DELTA).follow(table.head(DELTA));
    assertThat(catalog.get(name(DELTA)).getParameters())
        .containsEntry("team", "sales")
        .doesNotContainKey("external.table.purge");
    List<Path> files = table.filesOnStorage();
    catalog.drop(name(DELTA));
    assertThat(table.filesOnStorage()).hasSameElementsAs(files);
  }

  @Test
  void neverMakesTheMetastoreListTheTablesFiles() throws Exception {
    follower(DELTA).follow(table.head(DELTA));
    assertThat(catalog.get(name(DELTA)).getParameters()).doesNotContainKey("numFiles");
    table.iceberg().updateSchema().deleteColumn("note").commit();
    follower(DELTA).follow(table.head(DELTA));
    assertThat(catalog.get(name(DELTA)).getParameters()).doesNotContainKey("numFiles");
  }

  @Test
  void fitsColumnsIntoTheMetastoresLimits() throws Exception {
    Types.StructType wide =
        Types.StructType.of(
            IntStream.range(0, 3000)
                .mapToObj(i -> Types.NestedField.optional(i, "field_" + i, Types.IntegerType.get()))
                .toList());
    table
        .iceberg()
        .updateSchema()
        .addColumn("Wide", wide, "two\nlines" + "x".repeat(1000))
        .addColumn("NOTE", Types.IntegerType.get())
        .commit();
    follower(ICEBERG).follow(table.head(ICEBERG));
    Table entry = catalog.get(name(ICEBERG));
    assertThat(entry.getSd().getCols()).hasSize(6);
    assertThat(catalog.columns(name(ICEBERG)).get(5))
        .startsWith("wide string two linesxx")
        .endsWith("...");
  }

  @Test
  void refusesToStartAPrivateMetastore() {
    assertThatThrownBy(() -> follower(DELTA, Map.of("uri", "")).follow(table.head(DELTA)))
        .hasMessageContaining("no metastore address is known");
  }
}
