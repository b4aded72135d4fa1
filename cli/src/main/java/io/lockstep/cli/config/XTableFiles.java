package io.lockstep.cli.config;

import com.google.common.collect.Iterables;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.view.Targets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Translates the YAML files of Apache XTable's command line into Lockstep's settings. */
final class XTableFiles {
  private static final String SOURCE = "HUDI";
  private static final String CATALOG = "xtable";
  private static final Pattern XTABLES_OWN_CLASS =
      Pattern.compile("(org\\.apache\\.xtable|io\\.onetable)\\..*");

  private XTableFiles() {}

  /**
   * One table of a dataset file.
   *
   * @param naming the catalog options that name its entry
   */
  record Entry(String path, Map<String, String> naming, @Nullable PartitionClaim partitionSpec) {
    static Entry at(String path) {
      return new Entry(path, Map.of(), null);
    }

    /** The settings that put this table into a {@link #catalog}, besides the {@code others}. */
    Map<String, String> inCatalog(Map<String, String> options, List<String> others) {
      Map<String, String> settings = new HashMap<>();
      settings.put(
          Setting.CATALOGS.key(), String.join(",", Iterables.concat(others, List.of(CATALOG))));
      Iterables.concat(options.entrySet(), naming.entrySet())
          .forEach(
              option ->
                  settings.put(
                      Settings.CATALOG_PREFIX + CATALOG + "." + option.getKey(),
                      option.getValue()));
      return settings;
    }
  }

  /** The tables of a dataset file. Its formats go into {@code settings}. */
  static List<Entry> datasets(Yaml file, Map<String, String> settings) {
    Map<String, Yaml> keys = file.entries("sourceFormat", "targetFormats", "datasets");
    Yaml source = keys.get("sourceFormat");
    if (source != null && !source.text().equalsIgnoreCase(SOURCE)) {
      throw source.refuse(
          "Cannot sync from '%s': Lockstep's only source format is HUDI. Keep XTable for these tables."
              .formatted(source.text()));
    }
    Yaml targets = keys.get("targetFormats");
    if (targets != null) {
      settings.put(
          Setting.FORMATS.key(),
          targets.words().stream()
              .filter(format -> !format.equalsIgnoreCase(SOURCE))
              .collect(Collectors.joining(",")));
      try {
        Targets.chosen(Settings.parse(settings));
      } catch (ConfigException e) {
        throw targets.refuse(e);
      }
    }
    Yaml datasets = file.require(keys, "datasets");
    if (datasets.items().isEmpty()) {
      throw datasets.refuse("'datasets' lists no table.");
    }
    return datasets.items().stream().map(XTableFiles::entry).toList();
  }

  /** The options of the catalog in a catalog file. */
  static Map<String, String> catalog(Yaml file) {
    Map<String, Yaml> keys = file.entries("catalogImpl", "catalogName", "catalogOptions");
    Map<String, String> options = new HashMap<>();
    Yaml given = keys.get("catalogOptions");
    if (given != null) {
      given.entries().forEach((key, value) -> options.put(key, value.text()));
    }
    options.put("catalog-impl", file.require(keys, "catalogImpl").text());
    options.put("catalog-name", file.require(keys, "catalogName").text());
    return options;
  }

  /** The target classes in a converters file, but for XTable's own, whose work is built in. */
  static List<String> targetClasses(Yaml file) {
    List<String> classes = new ArrayList<>();
    for (Yaml format :
        file.require(file.entries("tableFormatConverters"), "tableFormatConverters")
            .entries()
            .values()) {
      Map<String, Yaml> keys =
          format.entries(
              "conversionSourceProviderClass", "conversionTargetProviderClass", "configuration");
      Yaml source = keys.get("conversionSourceProviderClass");
      if (source != null && !XTABLES_OWN_CLASS.matcher(source.text()).matches()) {
        throw source.refuse(
            "Cannot use the source class %s: Lockstep reads Hudi tables itself. Remove the line."
                .formatted(source.text()));
      }
      Yaml target = keys.get("conversionTargetProviderClass");
      if (target != null && !XTABLES_OWN_CLASS.matcher(target.text()).matches()) {
        classes.add(target.text());
      }
    }
    return classes;
  }

  /** As in XTable, {@code tableDataPath} means nothing for a Hudi table. */
  private static Entry entry(Yaml dataset) {
    Map<String, Yaml> keys =
        dataset.entries(
            "tableBasePath", "tableDataPath", "tableName", "namespace", "partitionSpec");
    Map<String, String> naming = new HashMap<>();
    Optional.ofNullable(keys.get("tableName"))
        .ifPresent(name -> naming.put("iceberg.table", name.text()));
    Optional.ofNullable(keys.get("namespace"))
        .ifPresent(name -> naming.put("namespace", name.text()));
    Yaml spec = keys.get("partitionSpec");
    return new Entry(
        dataset.require(keys, "tableBasePath").text(),
        naming,
        spec == null ? null : PartitionClaim.parse(spec));
  }
}
