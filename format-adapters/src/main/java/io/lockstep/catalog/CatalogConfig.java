package io.lockstep.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.config.Spelling;
import io.lockstep.core.config.Values;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The validated settings of one catalog. They may hold secrets, so they are never printed. */
final class CatalogConfig {
  private static final List<String> OTHER_COMMON_KEYS =
      List.of("type", "formats", "catalog-impl", "catalog-name");
  private static final List<String> FLAGS = List.of("lock", "overwrite", "update-columns");
  private static final List<String> OWN_KEYS =
      Stream.of(EntryNames.KEYS, OTHER_COMMON_KEYS, FLAGS).flatMap(List::stream).toList();
  private static final String FROM_ENVIRONMENT = "env:";

  private final String name;
  private final CatalogType type;
  private final Map<String, String> options;
  private final List<String> formats;

  private CatalogConfig(String name, Map<String, String> typed, List<String> syncedFormats) {
    this.name = name;
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    typed.forEach((key, value) -> options.put(key, resolved(key, value)));
    options.values().removeIf(String::isEmpty);
    IcebergClassNames.translate(options);
    this.options = options;
    this.type = typeOf(name, options);
    this.formats = formatsAmong(syncedFormats);
    checkKeys();
    checkValues();
    names().check();
  }

  /** Every catalog that the settings list. */
  static List<CatalogConfig> parse(Settings settings) {
    Map<String, Map<String, String>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    settings.get(Setting.CATALOGS).forEach(name -> byName.put(name, new HashMap<>()));
    settings
        .catalogOptions()
        .forEach(
            (key, value) -> {
              Map.Entry<String, Map<String, String>> owner =
                  byName.entrySet().stream()
                      .filter(entry -> isKeyOf(entry.getKey(), key))
                      .max(Comparator.comparingInt(entry -> entry.getKey().length()))
                      .orElseThrow(() -> unlisted(key));
              owner.getValue().put(key.substring(owner.getKey().length() + 1), value);
            });
    List<CatalogConfig> catalogs = new ArrayList<>();
    byName.forEach(
        (name, typed) ->
            catalogs.add(new CatalogConfig(name, typed, settings.get(Setting.FORMATS))));
    return catalogs;
  }

  String name() {
    return name;
  }

  CatalogType type() {
    return type;
  }

  List<String> formats() {
    return formats;
  }

  EntryNames names() {
    return new EntryNames(this);
  }

  /** The full key of an option, for messages. */
  String key(String option) {
    return Settings.CATALOG_PREFIX + name + "." + option;
  }

  Optional<String> get(String option) {
    return Optional.ofNullable(options.get(option));
  }

  String require(String option) {
    return get(option)
        .orElseThrow(
            () -> new ConfigException("Catalog %s needs %s. Set it.".formatted(name, key(option))));
  }

  boolean flag(String option, boolean otherwise) {
    return get(option).map(Values::flag).orElse(otherwise);
  }

  /** The name under which Iceberg's classes know the catalog. JDBC stores it in every row. */
  String icebergName() {
    return get("catalog-name").orElse(name);
  }

  /** Every option but those that name the entry: what two tables share with one connection. */
  Map<String, String> connectionOptions() {
    Map<String, String> shared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    shared.putAll(options);
    EntryNames.KEYS.forEach(shared::remove);
    return Collections.unmodifiableMap(shared);
  }

  /** The options that are meant for the client, in a map that the caller may change. */
  Map<String, String> clientOptions() {
    Map<String, String> passed = new HashMap<>();
    options.forEach(
        (key, value) -> {
          String lowerCase = key.toLowerCase(Locale.ROOT);
          if (!OWN_KEYS.contains(lowerCase) && type.passesThrough(lowerCase)) {
            // Only header names and driver properties have capitals that matter.
            passed.put(key.contains(".") ? key : lowerCase, value);
          }
        });
    return passed;
  }

  private String resolved(String option, String value) {
    if (!value.startsWith(FROM_ENVIRONMENT)) {
      return value;
    }
    String variable = value.substring(FROM_ENVIRONMENT.length()).strip();
    String found = System.getenv(variable);
    if (found == null) {
      throw refused(option, "the environment variable " + variable + " is not set");
    }
    return found.strip();
  }

  private CatalogType typeOf(String name, Map<String, String> options) {
    String word = options.get("type");
    if (word != null) {
      return CatalogType.named(word)
          .orElseThrow(() -> Spelling.unknown("catalog type", word, CatalogType.words()));
    }
    if (options.containsKey("catalog-impl")) {
      return CatalogType.CUSTOM;
    }
    return CatalogType.named(name)
        .orElseThrow(
            () ->
                new ConfigException(
                    "Catalog %s has no type. Set %s to one of %s."
                        .formatted(name, key("type"), CatalogType.words())));
  }

  private List<String> formatsAmong(List<String> synced) {
    List<String> wanted =
        get("formats")
            .map(text -> Values.list(text.toUpperCase(Locale.ROOT)))
            .orElse(type.formats());
    if (!type.formats().containsAll(wanted)) {
      throw refused("formats", "a %s catalog takes only %s".formatted(type.word(), type.formats()));
    }
    List<String> both = wanted.stream().filter(synced::contains).toList();
    if (both.isEmpty()) {
      throw new ConfigException(
          "Catalog %s takes %s, but only %s is synced. Change %s or %s."
              .formatted(name, wanted, synced, Setting.FORMATS.key(), Setting.CATALOGS.key()));
    }
    return both;
  }

  private void checkKeys() {
    List<String> valid = new ArrayList<>();
    Iterables.concat(EntryNames.KEYS, OTHER_COMMON_KEYS, type.requiredKeys(), type.optionalKeys())
        .forEach(option -> valid.add(key(option)));
    for (String option : options.keySet()) {
      String lowerCase = option.toLowerCase(Locale.ROOT);
      if (!valid.contains(key(lowerCase)) && !type.passesThrough(lowerCase)) {
        throw Spelling.unknown("setting", key(option), valid);
      }
    }
    type.requiredKeys().forEach(this::require);
    if (type != CatalogType.CUSTOM && options.containsKey("catalog-impl")) {
      throw refused("catalog-impl", "it disagrees with " + key("type") + ". Keep one of them");
    }
  }

  private void checkValues() {
    for (String option : FLAGS) {
      try {
        flag(option, false);
      } catch (IllegalArgumentException e) {
        throw refused(option, e.getMessage());
      }
    }
    if (!get("s3-scheme").orElse("s3").matches("(?i)s3a?")) {
      throw refused("s3-scheme", "expected s3 or s3a");
    }
    switch (type) {
      case REST, UNITY -> checkUrl("uri");
      case GLUE -> checkUrl("endpoint");
      case HIVE -> options.computeIfPresent("uri", (key, uris) -> thriftUris(uris));
      case JDBC, CUSTOM -> {}
    }
  }

  private void checkUrl(String option) {
    options.computeIfPresent(
        option,
        (key, url) -> {
          if (!url.matches("(?i)https?://.+") || !isUri(url)) {
            throw refused(option, "expected a URL that starts with https:// or http://");
          }
          return CharMatcher.is('/').trimTrailingFrom(url);
        });
  }

  private static boolean isUri(String text) {
    try {
      return URI.create(text).getAuthority() != null;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private String thriftUris(String text) {
    List<String> uris = new ArrayList<>();
    for (String typed : Values.list(text)) {
      String address = typed.replaceFirst("(?i)^thrift://", "").replaceFirst("/+$", "");
      if (address.contains("/")) {
        throw refused("uri", "expected thrift://HOST:PORT");
      }
      uris.add("thrift://" + address + (address.matches(".*:\\d+") ? "" : ":9083"));
    }
    return String.join(",", uris);
  }

  ConfigException refused(String option, @Nullable String reason) {
    return new ConfigException("Cannot use %s: %s.".formatted(key(option), reason));
  }

  private static boolean isKeyOf(String name, String key) {
    return key.regionMatches(true, 0, name + ".", 0, name.length() + 1);
  }

  private static ConfigException unlisted(String key) {
    return new ConfigException(
        "%s%s belongs to no catalog that %s lists. List the catalog there and write %sNAME.KEY, or remove the key."
            .formatted(
                Settings.CATALOG_PREFIX, key, Setting.CATALOGS.key(), Settings.CATALOG_PREFIX));
  }
}
