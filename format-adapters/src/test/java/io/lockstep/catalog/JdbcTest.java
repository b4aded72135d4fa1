package io.lockstep.catalog;

import static io.lockstep.catalog.StoredView.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;

class JdbcTest extends CatalogContract<SqliteCatalog> {
  JdbcTest() {
    super("jdbc.properties");
  }

  @Override
  SqliteCatalog start(Path folder) {
    return new SqliteCatalog(folder, new JdbcCatalog(), "V1");
  }

  @Override
  int requestsPerCommit(String format) {
    return 2;
  }

  @Test
  void pointsAtTheViewsOwnFileUnderANameThatStaysText() throws Exception {
    TableName name = new TableName("a.b", "x'); DROP TABLE iceberg_tables; --");
    Map<String, String> options = Map.of("database", name.database(), "table", name.table());
    follower(ICEBERG, options).follow(table.head(ICEBERG));
    follower(ICEBERG, options).follow(table.append().head(ICEBERG));
    assertThat(catalog.metadataFile(name)).isEqualTo(table.head(ICEBERG).metadataLocation());
    assertThat(catalog.jdbc.listTables(Namespace.of("a", "b"))).hasSize(1);
  }

  @Test
  void startsACatalogInAnEmptyDatabase() throws Exception {
    Map<String, String> options =
        Map.of(
            "uri",
            "jdbc:sqlite:" + folder.resolve("catalog.db"),
            "warehouse",
            "",
            "jdbc.schema-version",
            "");
    follower(ICEBERG, options).follow(table.head(ICEBERG));
    try (SqliteCatalog fresh = new SqliteCatalog(folder, new JdbcCatalog(), "V0")) {
      assertThat(fresh.metadataFile(name(ICEBERG)))
          .isEqualTo(table.head(ICEBERG).metadataLocation());
    }
  }

  @Test
  void namesTheMissingDriver() {
    assertThatThrownBy(
            () -> follower(ICEBERG, Map.of("uri", "jdbc:nosuch:db")).follow(table.head(ICEBERG)))
        .hasMessageContaining("org.postgresql:postgresql");
  }

  @Test
  void hidesAPasswordInTheUrl() {
    String uri = "jdbc:sqlite:" + folder + "/missing/catalog.db?password=hunter2";
    assertThatThrownBy(() -> follower(ICEBERG, Map.of("uri", uri)).follow(table.head(ICEBERG)))
        .hasMessageContaining("password=***")
        .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("hunter2"));
  }
}
