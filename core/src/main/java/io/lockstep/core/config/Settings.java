package io.lockstep.core.config;

import com.google.common.base.Predicate;
import com.google.common.collect.Maps;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The validated settings of one table. They may hold secrets, so they are never printed. */
public final class Settings {
  /** Keys under this prefix describe catalogs, and are validated where catalogs are opened. */
  public static final String CATALOG_PREFIX = Setting.PREFIX + "catalog.";

  private static final List<String> OTHER_PREFIXES = List.of("hoodie.xtable.", "hoodie.onetable.");
  private static final List<Setting<?>> OTHERWISE_SPELT =
      List.of(Setting.FORMATS, Setting.RETENTION_HOURS);

  private final Map<String, String> texts;
  private final Map<String, String> catalogOptions;

  private Settings(Map<String, String> texts, Map<String, String> catalogOptions) {
    this.texts = texts;
    this.catalogOptions = catalogOptions;
  }

  /**
   * Picks Lockstep's keys out of a writer's properties.
   *
   * @throws ConfigException for an unknown key, a bad value, or two spellings that disagree
   */
  public static Settings parse(Map<String, String> properties) {
    Map<String, String> texts = new TreeMap<>();
    Map<String, String> otherTexts = new TreeMap<>();
    Map<String, String> catalogOptions = new TreeMap<>();
    properties.forEach(
        (typedKey, typedValue) -> {
          String key = typedKey.strip().toLowerCase(Locale.ROOT);
          String value = typedValue.strip();
          if (key.startsWith(CATALOG_PREFIX)) {
            catalogOptions.put(typedKey.strip().substring(CATALOG_PREFIX.length()), value);
          } else if (key.startsWith(Setting.PREFIX)) {
            put(texts, named(key), value);
          } else {
            otherwiseSpelt(key).ifPresent(setting -> put(otherTexts, setting, value));
          }
        });
    otherTexts.forEach(texts::putIfAbsent);
    return new Settings(texts, catalogOptions);
  }

  public <T> T get(Setting<T> setting) {
    return setting.parse(texts.getOrDefault(setting.name(), setting.defaultText()));
  }

  /** The keys under {@link #CATALOG_PREFIX}, without it and in the letter case they were typed. */
  public Map<String, String> catalogOptions() {
    return Collections.unmodifiableMap(catalogOptions);
  }

  /** These settings, with the gaps filled from what a view has remembered. */
  public Settings over(Map<String, String> remembered) {
    Map<String, String> merged = new TreeMap<>(remembered);
    merged.putAll(texts);
    return new Settings(merged, catalogOptions);
  }

  /** These settings with only some of a list's items. A list that was not given stays so. */
  public Settings narrowed(Setting<List<String>> setting, List<String> items) {
    Map<String, String> changed = new TreeMap<>(texts);
    changed.replace(setting.name(), String.join(",", items));
    return new Settings(changed, catalogOptions);
  }

  /** What a view keeps of these settings: the remembered ones that differ from their default. */
  public Map<String, String> toRemember() {
    Map<String, String> kept = new TreeMap<>();
    for (Setting<?> setting : Setting.ALL) {
      if (setting.remembered() && !get(setting).equals(setting.parse(setting.defaultText()))) {
        kept.put(setting.name(), texts.get(setting.name()));
      }
    }
    return kept;
  }

  /**
   * Whether a view that remembers these texts needs no new version. Other catalogs are no reason
   * for one, or two processes with different lists would take turns for ever.
   */
  public boolean shapeLike(Map<String, String> remembered) {
    Predicate<String> shapes = name -> !name.equals(Setting.CATALOGS.name());
    return Maps.filterKeys(toRemember(), shapes).equals(Maps.filterKeys(remembered, shapes));
  }

  private static Setting<?> named(String key) {
    for (Setting<?> setting : Setting.ALL) {
      if (setting.key().equals(key)) {
        return setting;
      }
    }
    throw Spelling.unknown("setting", key, Setting.ALL.stream().map(Setting::key).toList());
  }

  private static Optional<Setting<?>> otherwiseSpelt(String key) {
    return OTHERWISE_SPELT.stream()
        .filter(s -> OTHER_PREFIXES.stream().anyMatch(prefix -> key.equals(prefix + s.name())))
        .findFirst();
  }

  private static void put(Map<String, String> texts, Setting<?> setting, String value) {
    Object parsed = setting.parse(value);
    String earlier = texts.put(setting.name(), value);
    if (earlier != null && !unordered(setting.parse(earlier)).equals(unordered(parsed))) {
      throw new ConfigException(
          "Two spellings of %s disagree: '%s' and '%s'. Keep one of them."
              .formatted(setting.key(), earlier, value));
    }
  }

  private static Object unordered(Object value) {
    return value instanceof List<?> items ? Set.copyOf(items) : value;
  }
}
