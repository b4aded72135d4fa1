package io.lockstep.catalog;

import static io.lockstep.catalog.StoredView.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import io.lockstep.core.catalog.CatalogFollower;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A server that can register over an existing name. */
class RestOAuth2Test extends CatalogContract<RestServer> {
  RestOAuth2Test() {
    super("rest-oauth2.properties");
  }

  @Override
  RestServer start(Path folder) throws Exception {
    return new RestServer(folder, null, new RestServer.Overwriting());
  }

  @Override
  int requestsPerCommit(String format) {
    return 2;
  }

  @Test
  void neverDropsAnEntry() throws Exception {
    followsATableThatWasMadeAgainAtTheSamePath(ICEBERG);
    assertThat(catalog.drops()).isZero();
  }

  @Test
  void withOverwriteTheCatalogWritesNoFile() throws Exception {
    CatalogFollower follower = follower(ICEBERG, Map.of("overwrite", "true"));
    follower.follow(table.head(ICEBERG));
    List<Path> files = table.append().filesOnStorage();
    follower.follow(table.head(ICEBERG));
    assertThat(catalog.metadataFile(name(ICEBERG)))
        .isEqualTo(table.head(ICEBERG).metadataLocation());
    assertThat(table.filesOnStorage()).hasSameElementsAs(files);
  }

  @Test
  void signsInAgainWhenItsTokenHasExpired() throws Exception {
    CatalogFollower follower = follower(ICEBERG);
    follower.follow(table.head(ICEBERG));
    int signIns = catalog.signIns();
    catalog.expireTokens();
    follower.follow(table.append().head(ICEBERG));
    assertThat(catalog.signIns()).isGreaterThan(signIns);
    assertCurrent(ICEBERG);
  }

  @Test
  void hidesARefusedSecret() {
    Map<String, String> options = Map.of("credential", "writer:hunter2");
    assertThatThrownBy(() -> follower(ICEBERG, options).follow(table.head(ICEBERG)))
        .hasMessageContaining("Not accepted: ***")
        .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("hunter2"));
  }
}
