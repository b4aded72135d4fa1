package io.lockstep.catalog;

import static io.lockstep.catalog.StoredView.DELTA;
import static io.lockstep.catalog.StoredView.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.catalog.CatalogClient.Entry;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.Table;

@EnabledIfEnvironmentVariable(named = Moto.VARIABLE, matches = ".+")
class GlueTest extends CatalogContract<Moto> {
  GlueTest() {
    super("glue.properties");
  }

  @Override
  Moto start(Path folder) throws Exception {
    return new Moto();
  }

  @Override
  int requestsPerCommit(String format) {
    return format.equals(ICEBERG) ? 2 : 1;
  }

  @ParameterizedTest
  @ValueSource(strings = {GlueSdk.V1, GlueSdk.V2})
  void eachSdkCreatesMovesAndLosesARace(String sdk) throws Exception {
    TableName name = new TableName("of_" + name(ICEBERG).table(), "orders");
    try (CatalogClient client = client(sdk)) {
      assertThat(client.find(name, view(ICEBERG))).isEmpty();
      client.create(name, view(ICEBERG));
      assertThatThrownBy(() -> client.create(name, view(ICEBERG)))
          .isInstanceOf(CommitFailedException.class);
      table.append();
      Entry slow = client.find(name, view(ICEBERG)).orElseThrow();
      table.append();
      client.find(name, view(ICEBERG)).orElseThrow().move().run();
      assertThatThrownBy(slow.move()::run).isInstanceOf(CommitFailedException.class);
    }
    assertThat(catalog.metadataFile(name)).isEqualTo(table.head(ICEBERG).metadataLocation());
  }

  @ParameterizedTest
  @ValueSource(strings = {GlueSdk.V1, GlueSdk.V2})
  void eachSdkKeepsWhatUsersSetAndListsDeltasPartitionKeys(String sdk) throws Exception {
    catalog.registerFolder(name(DELTA), "delta", table.base().toString());
    table.iceberg().updateSchema().updateColumnDoc("note", "two\nlines" + "x".repeat(300)).commit();
    try (CatalogClient client = client(sdk)) {
      client.find(name(DELTA), view(DELTA)).orElseThrow().move().run();
    }
    Table entry = catalog.get(name(DELTA));
    assertThat(entry.description()).isEqualTo("Their words");
    assertThat(entry.parameters())
        .containsEntry("team", "sales")
        .containsEntry("table_type", "DELTA");
    assertThat(entry.partitionKeys()).extracting(Column::name).containsExactly("city");
    assertCurrent(DELTA);
  }

  @Test
  void waitsOutThrottling() throws Exception {
    catalog.throttleNext(2);
    follower(ICEBERG).follow(table.head(ICEBERG));
    assertCurrent(ICEBERG);
  }

  private CatalogClient client(String sdk) {
    CatalogConfig config = CatalogConfig.parse(settings(Map.of())).get(0);
    return new GlueClient(new GlueSdk(sdk, config), config);
  }

  private StoredView view(String format) {
    return new StoredView(table.head(format), SampleTable.IO);
  }
}
