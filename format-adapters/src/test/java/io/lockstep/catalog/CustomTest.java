package io.lockstep.catalog;

import static io.lockstep.catalog.StoredView.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.core.config.Settings;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;

class CustomTest extends CatalogContract<SqliteCatalog> {
  CustomTest() {
    super("custom.properties");
  }

  @Override
  SqliteCatalog start(Path folder) {
    return new SqliteCatalog(folder, new JdbcCatalog(), "V0");
  }

  @Override
  int requestsPerCommit(String format) {
    return 2;
  }

  @Override
  Settings settings(Map<String, String> options) {
    Map<String, String> all =
        new HashMap<>(Map.of("catalog-impl", LakeCatalog.class.getName(), "catalog-name", "lake"));
    all.putAll(options);
    return super.settings(all);
  }

  @Test
  void aCatalogThatCleansUpCannotDeleteTheViewsFile() {
    Map<String, String> options =
        Map.of(
            "table",
            LakeCatalog.REFUSED_TABLE,
            "io-impl",
            "org.apache.iceberg.hadoop.HadoopFileIO");
    assertThatThrownBy(() -> follower(ICEBERG, options).follow(table.head(ICEBERG)))
        .hasMessageContaining("Registration refused");
    assertThat(Path.of(table.head(ICEBERG).metadataLocation())).exists();
  }

  @Test
  void namesTheMissingClass() {
    Map<String, String> options = Map.of("catalog-impl", "com.example.LakeCatalog");
    assertThatThrownBy(() -> follower(ICEBERG, options).follow(table.head(ICEBERG)))
        .hasMessageContaining("com.example.LakeCatalog is not on the class path");
  }
}
