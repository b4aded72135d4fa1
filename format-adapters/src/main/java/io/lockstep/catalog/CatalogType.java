package io.lockstep.catalog;

import static io.lockstep.catalog.StoredView.DELTA;
import static io.lockstep.catalog.StoredView.ICEBERG;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The kinds of catalog, and what each accepts. It refers to no client class. */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
enum CatalogType {
  HIVE(List.of(ICEBERG, DELTA), List.of(), List.of("uri", "lock", "s3-scheme")),
  GLUE(List.of(ICEBERG, DELTA), List.of(), List.of("region", "endpoint", "catalog-id")),
  UNITY(List.of(DELTA), List.of("uri", "catalog"), List.of("token", "update-columns")),
  REST(List.of(ICEBERG), List.of("uri"), List.of("overwrite")),
  JDBC(List.of(ICEBERG), List.of("uri"), List.of()),
  CUSTOM(List.of(ICEBERG), List.of("catalog-impl"), List.of("overwrite"));

  private final List<String> formats;
  private final List<String> requiredKeys;
  private final List<String> optionalKeys;

  CatalogType(List<String> formats, List<String> requiredKeys, List<String> optionalKeys) {
    this.formats = formats;
    this.requiredKeys = requiredKeys;
    this.optionalKeys = optionalKeys;
  }

  static Optional<CatalogType> named(String word) {
    return Arrays.stream(values()).filter(type -> type.name().equalsIgnoreCase(word)).findFirst();
  }

  static List<String> words() {
    return Arrays.stream(values()).map(CatalogType::word).toList();
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  List<String> formats() {
    return formats;
  }

  List<String> requiredKeys() {
    return requiredKeys;
  }

  List<String> optionalKeys() {
    return optionalKeys;
  }

  /** Whether Iceberg's {@code Catalog} classes are behind it, whose names are free-form. */
  boolean isIceberg() {
    return !formats.contains(DELTA);
  }

  /** Whether a key that Lockstep does not know is handed to the client. */
  boolean passesThrough(String key) {
    return isIceberg()
        || (this == HIVE && (key.startsWith("hive.") || key.startsWith("metastore.")));
  }
}
