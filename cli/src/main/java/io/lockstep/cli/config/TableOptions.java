package io.lockstep.cli.config;

import com.google.common.collect.Lists;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.iceberg.IcebergTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that name tables: as paths, or in XTable's files. */
public final class TableOptions {
  private static final int DEFAULT_PARALLELISM = 4;

  @Parameters(
      paramLabel = "PATH",
      arity = "0..*",
      description =
          "The base path of a Hudi table: a folder, s3://BUCKET/KEY or any other Hadoop URI.")
  final List<String> paths = new ArrayList<>();

  @Option(
      names = "--formats",
      paramLabel = "LIST",
      description = "ICEBERG, DELTA or both, with a comma. Default: both.")
  @Nullable String formats;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      description = "How many tables to work on at once. Default: 4.")
  int parallelism = DEFAULT_PARALLELISM;

  @Mixin final SettingOptions settings = new SettingOptions();

  @Option(
      names = {"-d", "--datasetConfig"},
      paramLabel = "FILE",
      description = "XTable's YAML file of tables and formats.")
  @Nullable Path datasetFile;

  @Option(
      names = {"-i", "--icebergCatalogConfig"},
      paramLabel = "FILE",
      description = "XTable's YAML file that describes an Iceberg catalog.")
  @Nullable Path catalogFile;

  @Option(
      names = {"-c", "--convertersConfig"},
      paramLabel = "FILE",
      description = "XTable's YAML file that names target classes.")
  @Nullable Path convertersFile;

  public int parallelism() {
    if (parallelism < 1) {
      throw new ConfigException(
          "Cannot use a parallelism of %d: give 1 or more.".formatted(parallelism));
    }
    return parallelism;
  }

  /** Reads the files afresh and checks every table's settings, before any table is touched. */
  public List<Dataset> datasets() {
    if (paths.isEmpty() && datasetFile == null) {
      throw new ConfigException("Name a table: give its PATH, or --datasetConfig FILE.");
    }
    SettingOptions.Loaded shared = settings.load();
    List<String> classes = new ArrayList<>(shared.get(Setting.TARGET_CLASSES));
    if (convertersFile != null) {
      classes.addAll(XTableFiles.targetClasses(Yaml.read(convertersFile)));
    }
    Map<String, String> common =
        new HashMap<>(Map.of(Setting.TARGET_CLASSES.key(), String.join(",", classes)));
    List<XTableFiles.Entry> entries =
        new ArrayList<>(Lists.transform(paths, XTableFiles.Entry::at));
    if (datasetFile != null) {
      entries.addAll(XTableFiles.datasets(Yaml.read(datasetFile), common));
    }
    if (formats != null) {
      common.put(Setting.FORMATS.key(), formats);
    }
    Map<String, String> catalog =
        catalogFile == null ? Map.of() : XTableFiles.catalog(Yaml.read(catalogFile));
    List<String> synced =
        common.containsKey(Setting.FORMATS.key())
            ? Settings.parse(common).get(Setting.FORMATS)
            : shared.get(Setting.FORMATS);
    List<Dataset> datasets = new ArrayList<>();
    for (XTableFiles.Entry entry : entries) {
      Map<String, String> own = new HashMap<>(common);
      if (!catalog.isEmpty() && synced.contains(IcebergTarget.FORMAT)) {
        own.putAll(entry.inCatalog(catalog, shared.get(Setting.CATALOGS)));
      }
      datasets.add(shared.open(entry.path(), own, entry.partitionSpec()));
    }
    return distinct(datasets);
  }

  private static List<Dataset> distinct(List<Dataset> datasets) {
    Map<String, Dataset> byRoot = new LinkedHashMap<>();
    for (Dataset dataset : datasets) {
      Dataset other = byRoot.putIfAbsent(dataset.sync().table().root(), dataset);
      if (other != null && !other.path().equals(dataset.path())) {
        throw new ConfigException(
            "%s holds the views of one table only. Run the command once for each table."
                .formatted(Setting.VIEWS_PATH.key()));
      }
    }
    return List.copyOf(byRoot.values());
  }
}
