package io.lockstep.cli.config;

import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.config.Spelling;
import io.lockstep.core.run.Executors;
import io.lockstep.core.view.Targets;
import io.lockstep.hudi.source.HudiTables;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give settings, for every command that opens a table. */
public final class SettingOptions {
  @Option(
      names = "--conf",
      paramLabel = "KEY=VALUE",
      description =
          "A hoodie.lockstep setting, or one of Hadoop's such as fs.s3a.endpoint. Repeatable; wins over files.")
  final Map<String, String> conf = new LinkedHashMap<>();

  @Option(
      names = "--props",
      paramLabel = "FILE",
      description = "A properties file of such settings. A writer's own file will do. Repeatable.")
  final List<String> propertyFiles = new ArrayList<>();

  @Option(
      names = {"-p", "--hadoopConfig"},
      paramLabel = "FILE",
      description = "Hadoop's settings, as XML.")
  @Nullable Path hadoopFile;

  public boolean hasHadoopFile() {
    return hadoopFile != null;
  }

  /** Reads the files. */
  public Loaded load() {
    Map<String, String> typed = new LinkedHashMap<>();
    conf.forEach((key, value) -> typed.put(key.strip(), value.strip()));
    Configuration hadoop = HadoopSettings.load(hadoopFile, typed);
    Map<String, String> properties = new LinkedHashMap<>();
    for (String file : propertyFiles) {
      properties.putAll(
          PropertiesFile.read(
              file.contains(":/") ? file : "file:" + Path.of(file).toAbsolutePath(), hadoop));
    }
    properties.putAll(typed);
    properties.keySet().forEach(SettingOptions::refuseIfUnprefixed);
    return new Loaded(
        properties, propertyFiles.isEmpty() ? hadoop : HadoopSettings.load(hadoopFile, properties));
  }

  /** Such a key would pass for one of Hadoop's, and do nothing. */
  private static void refuseIfUnprefixed(String key) {
    String name = key.toLowerCase(Locale.ROOT).replaceFirst("^lockstep\\.", "");
    if (name.startsWith("catalog.")
        || Setting.ALL.stream().anyMatch(setting -> setting.name().equals(name))) {
      throw Spelling.unknown("setting", key, List.of(Setting.PREFIX + name));
    }
  }

  /** The settings that all the tables of a command share. They may hold secrets. */
  public static final class Loaded {
    private final Map<String, String> properties;
    private final Configuration hadoop;

    private Loaded(Map<String, String> properties, Configuration hadoop) {
      this.properties = properties;
      this.hadoop = hadoop;
    }

    /** One of Lockstep's list settings, as it was given. */
    List<String> get(Setting<List<String>> setting) {
      return Settings.parse(properties).get(setting);
    }

    /** Checks the settings, and writes those that the user gave as a properties file. */
    public void store(Path file) throws IOException {
      Targets.chosen(Settings.parse(properties));
      Properties all = new Properties();
      properties.forEach((key, value) -> all.put(HadoopSettings.withoutSparkPrefix(key), value));
      try (OutputStream out = Files.newOutputStream(file)) {
        all.store(out, null);
      }
    }

    /** Opens a table with these settings, and its {@code own} over them. It does no I/O. */
    public Dataset open(
        String path, Map<String, String> own, @Nullable PartitionClaim partitionSpec) {
      Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      all.putAll(properties);
      all.putAll(own);
      return new Dataset(HudiTables.open(path, all, hadoop, Executors.NONE), partitionSpec);
    }
  }
}
