package io.lockstep.catalog;

import static io.lockstep.catalog.StoredView.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import io.lockstep.core.catalog.CatalogFollower;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;

/** A server that cannot register over an existing name. */
class RestTokenTest extends CatalogContract<RestServer> {
  RestTokenTest() {
    super("rest-token.properties");
  }

  @Override
  RestServer start(Path folder) throws Exception {
    return new RestServer(folder, System.getenv("CATALOG_TOKEN"), new JdbcCatalog());
  }

  @Override
  int requestsPerCommit(String format) {
    return 2;
  }

  @Test
  void theEntryStaysThroughEveryKindOfChange() throws Exception {
    int drops = catalog.drops();
    followsExpiryTagsAndNewPartitioning();
    table.iceberg().updateSchema().deleteColumn("price").commit();
    table.iceberg().updateProperties().set("format-version", "3").set("comment", "Orders").commit();
    follower(ICEBERG).follow(table.append().head(ICEBERG));
    assertCurrent(ICEBERG);
    assertThat(entry().properties()).containsEntry("comment", "Orders");
    assertThat(catalog.drops()).isEqualTo(drops);
  }

  @Test
  void replacesWhatAnEngineCommitted() throws Exception {
    CatalogFollower follower = follower(ICEBERG);
    follower.follow(table.head(ICEBERG));
    Table entry = catalog.jdbc.loadTable(TableIdentifier.parse(name(ICEBERG).toString()));
    entry
        .newFastAppend()
        .appendFile(
            DataFiles.builder(entry.spec())
                .withPath(folder + "/foreign.parquet")
                .withPartitionPath("city=Oslo")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();
    follower.follow(table.append().head(ICEBERG));
    assertCurrent(ICEBERG);
  }

  @Test
  void makesEachLevelOfANamespace() throws Exception {
    follower(ICEBERG, Map.of("database", "eu.Sales")).follow(table.head(ICEBERG));
    assertThat(catalog.jdbc.listTables(Namespace.of("eu", "Sales"))).hasSize(1);
  }

  @Test
  void hidesARefusedToken() {
    assertThatThrownBy(
            () -> follower(ICEBERG, Map.of("token", "hunter2")).follow(table.head(ICEBERG)))
        .hasMessageContaining("Not accepted: Bearer ***")
        .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("hunter2"));
  }
}
