package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.core.config.Setting;
import io.lockstep.core.run.Executors;
import io.lockstep.core.sync.SyncReport;
import io.lockstep.hudi.source.HudiTables;
import io.lockstep.testing.Probe;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** A synthetic table that is synced through a probe. No sync may change any of Hudi's files. */
final class SyncedTable {
  static final Configuration STOCK = new Configuration();

  private static final List<String> OWN_FOLDERS =
      List.of("metadata", "_delta_log", ".hoodie/.lockstep", "lockstepdv");

  final SyntheticTable hudi;
  final Probe probe = Probe.create();

  private final Configuration hadoop = new Configuration(STOCK);
  private final Map<String, String> properties = new HashMap<>();

  SyncedTable(Path base) throws IOException {
    this(base, TableShape.SMALL);
  }

  SyncedTable(Path base, TableShape shape) throws IOException {
    hudi = SyntheticTable.create(base, shape);
    probe.hadoopSettings().forEach(hadoop::set);
  }

  static SyncReport sync(String base, Map<String, String> properties, Configuration hadoop) {
    Map<String, String> all = new HashMap<>(Map.of(HudiTables.HOST_VERSION, "1"));
    all.putAll(properties);
    return HudiTables.open(base, all, hadoop, Executors.NONE).sync();
  }

  SyncedTable set(Setting<?> setting, Object value) {
    properties.put(setting.key(), value.toString());
    return this;
  }

  /** A sync that may fail. The probe then holds its requests alone. */
  SyncReport trySync() throws IOException {
    Map<String, String> before = fingerprints(file -> !isOurs(file));
    SyncReport report = syncUnchecked();
    assertThat(fingerprints(file -> !isOurs(file))).as("Hudi's files").isEqualTo(before);
    return report;
  }

  /** A sync without the look at each of Hudi's files, for large tables and long runs. */
  SyncReport syncUnchecked() {
    probe.reset();
    return sync(hudi.base().toString(), properties, hadoop);
  }

  SyncReport sync() throws IOException {
    SyncReport report = trySync();
    report.throwIfFailed();
    return report;
  }

  /** Syncs, and asserts that both views then have Hudi's rows. */
  SyncReport syncAndCompare() throws IOException {
    SyncReport report = sync();
    assertViewsMatch();
    return report;
  }

  void assertViewsMatch() {
    assertThat(views().icebergRows()).as("Iceberg's rows").hasValue(hudi.rows());
    assertThat(views().deltaRows()).as("Delta's rows").hasValue(hudi.rows());
  }

  Views views() {
    return new Views(
        properties.getOrDefault(Setting.VIEWS_PATH.key(), hudi.base().toString()), STOCK);
  }

  /** Every file that Lockstep keeps under the base path. */
  List<Path> ownFiles() throws IOException {
    return files(this::isOurs);
  }

  /** The size and time of some of the files under the base path, by path. */
  Map<String, String> fingerprints(Predicate<Path> which) throws IOException {
    Map<String, String> found = new TreeMap<>();
    for (Path file : files(which)) {
      found.put(file.toString(), Files.size(file) + " " + Files.getLastModifiedTime(file));
    }
    return found;
  }

  private List<Path> files(Predicate<Path> which) throws IOException {
    try (Stream<Path> files = Files.walk(hudi.base())) {
      return files.filter(Files::isRegularFile).filter(which).toList();
    }
  }

  private boolean isOurs(Path file) {
    return OWN_FOLDERS.stream().anyMatch(folder -> file.startsWith(hudi.base().resolve(folder)));
  }
}
