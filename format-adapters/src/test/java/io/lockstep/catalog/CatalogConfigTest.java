package io.lockstep.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import io.lockstep.core.catalog.ViewHead;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.testing.Manual;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogConfigTest {
  @Test
  void hasNoCatalogByDefault() {
    assertThat(Catalogs.configured(Settings.parse(Map.of()), CatalogContract.HADOOP)).isEmpty();
  }

  @Test
  void readsSettingsAsPeopleTypeThem() {
    List<CatalogConfig> catalogs =
        parse(
            " Hive , eu.prod,",
            "HIVE.URI=one/, THRIFT://two:1 ; hive.Database=Sales; eu.prod.Type=REST;"
                + " eu.prod.uri=https://example.com/api/\r; eu.prod.header.X-Team=a; eu.prod.Warehouse=W");
    CatalogConfig rest = catalogs.get(0);
    assertThat(rest.clientOptions())
        .isEqualTo(
            Map.of("uri", "https://example.com/api", "header.X-Team", "a", "warehouse", "W"));
    CatalogConfig hive = catalogs.get(1);
    assertThat(hive.require("uri")).isEqualTo("thrift://one:9083,thrift://two:1");
    assertThat(hive.formats()).containsExactly("ICEBERG", "DELTA");
    assertThat(hive.names().tableName(head("DELTA", "other"))).hasToString("sales.my_orders_delta");
  }

  @Test
  void defaultsToTheSourcesDatabase() {
    CatalogConfig glue = parse("glue", "glue.delta.table=D").get(0);
    assertThat(glue.names().tableName(head("ICEBERG", "Raw"))).hasToString("raw.my_orders_iceberg");
    assertThat(glue.names().tableName(head("DELTA", null))).hasToString("default.d");
  }

  @Test
  void takesIcebergsGlueClassForTheBuiltInType() {
    CatalogConfig config =
        parse(
                "x",
                "x.catalog-impl=org.apache.iceberg.aws.glue.GlueCatalog; x.warehouse=s3://w;"
                    + " x.io-impl=org.apache.iceberg.aws.s3.S3FileIO; x.client.region=eu-west-1; x.table=t")
            .get(0);
    assertThat(config.type()).isEqualTo(CatalogType.GLUE);
    assertThat(config.formats()).containsExactly("ICEBERG");
    assertThat(config.get("region")).contains("eu-west-1");
  }

  @Test
  void keepsIcebergsGlueClassWhenItAssumesARole() {
    String options =
        "x.catalog-impl=org.apache.iceberg.aws.glue.GlueCatalog; x.client.assume-role.arn=a";
    assertThat(parse("x", options).get(0).type()).isEqualTo(CatalogType.CUSTOM);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          hive  | hive.url=x                         | Did you mean 'hoodie.lockstep.catalog.hive.uri'
          glue  | glue.databse=x                     | Did you mean 'hoodie.lockstep.catalog.glue.database'
          x     | x.type=hvie                        | Did you mean 'hive'
          x     | x.uri=y                            | Set hoodie.lockstep.catalog.x.type
          hive  | glue.region=x                      | belongs to no catalog
          ""    | hive.uri=x                         | belongs to no catalog
          rest  | rest.token=x                       | needs hoodie.lockstep.catalog.rest.uri
          rest  | rest.uri=example.com               | starts with https://
          rest  | rest.uri=http://x; rest.formats=delta | takes only [ICEBERG]
          hive  | hive.uri=jdbc:hive2://x:10000      | expected thrift://HOST:PORT
          hive  | hive.table=orders                  | cannot be both Iceberg and Delta
          hive  | hive.database=a-b                  | letters, digits and underscores
          hive  | hive.lock=no                       | expected true or false
          hive  | hive.uri=env:LOCKSTEP_UNSET        | LOCKSTEP_UNSET is not set
          hive  | hive.database=a; hive.namespace=b  | Keep one of them
          x     | x.catalog-impl=org.apache.iceberg.hadoop.HadoopCatalog | by its path
          """)
  void refusesWithTheCure(String names, String options, String cure) {
    assertThatThrownBy(() -> parse(names, options))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(cure);
  }

  @Test
  void theManualListsTheKeysOfEachType() {
    Manual page = Manual.page("docs/catalogs.md");
    List<String> listed = new ArrayList<>(page.spans("Key | Default", 0));
    listed.addAll(page.spans("Type | Key", 1));

    for (CatalogType type : CatalogType.values()) {
      assertThat(listed).containsAll(type.requiredKeys()).containsAll(type.optionalKeys());
    }
    for (String key : page.spans("Key | Default", 0)) {
      String value =
          Map.of(
                  "type",
                  "hive",
                  "formats",
                  "iceberg",
                  "catalog-impl",
                  "org.apache.iceberg.hive.HiveCatalog")
              .getOrDefault(key, "x");
      assertThat(parse("hive", "hive.formats=iceberg; HIVE." + key + "=" + value)).hasSize(1);
    }
  }

  private static List<CatalogConfig> parse(String names, String options) {
    Map<String, String> properties = new HashMap<>(Map.of(Setting.CATALOGS.key(), names));
    Splitter.on(';')
        .withKeyValueSeparator('=')
        .split(options)
        .forEach((key, value) -> properties.put(Settings.CATALOG_PREFIX + key.strip(), value));
    return CatalogConfig.parse(Settings.parse(properties));
  }

  private static ViewHead head(String format, String database) {
    return new ViewHead(
        format, "id", 1, "/t", null, new Schema(), List.of(), database, "My-Orders");
  }
}
