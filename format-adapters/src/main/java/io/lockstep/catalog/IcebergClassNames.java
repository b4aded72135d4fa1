package io.lockstep.catalog;

import io.lockstep.core.config.ConfigException;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Replaces a {@code catalog-impl} that names one of Iceberg's own classes with the built-in type
 * that reaches the same catalog, so that such settings need no further jar.
 */
final class IcebergClassNames {
  private static final String IMPL = "catalog-impl";

  /** Options about files and pools, which do not decide where an entry goes. */
  private static final Pattern IRRELEVANT =
      Pattern.compile("(?i)warehouse|io-impl|clients|cache-enabled|s3\\..*|glue\\.skip-.*");

  private static final Map<String, String> GLUE_KEYS =
      Map.of("client.region", "region", "glue.endpoint", "endpoint", "glue.id", "catalog-id");

  /** Options that choose other credentials, and so perhaps another account's catalog. */
  private static final Pattern GLUE_CREDENTIALS =
      Pattern.compile("(?i)client\\.(factory|assume-role|credentials-provider).*");

  private IcebergClassNames() {}

  static void translate(Map<String, String> options) {
    switch (options.getOrDefault(IMPL, "")) {
      case "org.apache.iceberg.rest.RESTCatalog" -> become(CatalogType.REST, options);
      case "org.apache.iceberg.jdbc.JdbcCatalog" -> become(CatalogType.JDBC, options);
      case "org.apache.iceberg.hive.HiveCatalog" -> become(CatalogType.HIVE, options);
      case "org.apache.iceberg.aws.glue.GlueCatalog" -> translateGlue(options);
      case "org.apache.iceberg.hadoop.HadoopCatalog" ->
          throw new ConfigException(
              "Cannot use HadoopCatalog: it keeps no pointers, and dropping a table from it deletes the table's folder. Remove the catalog; readers load the Iceberg view by its path.");
      default -> {}
    }
  }

  private static void translateGlue(Map<String, String> options) {
    if (options.keySet().stream().noneMatch(GLUE_CREDENTIALS.asMatchPredicate())) {
      GLUE_KEYS.forEach(
          (theirs, ours) -> {
            String value = options.remove(theirs);
            if (value != null) {
              options.putIfAbsent(ours, value);
            }
          });
      become(CatalogType.GLUE, options);
    }
  }

  private static void become(CatalogType type, Map<String, String> options) {
    options.remove(IMPL);
    options.put("type", type.word());
    options.putIfAbsent("formats", StoredView.ICEBERG);
    if (!type.isIceberg()) {
      options.keySet().removeIf(IRRELEVANT.asMatchPredicate());
    }
  }
}
