package io.lockstep.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import io.lockstep.core.config.Settings;
import io.lockstep.core.run.Executors;
import io.lockstep.core.sync.Failure;
import io.lockstep.core.sync.TableSync;
import io.lockstep.core.sync.ViewReport;
import io.lockstep.hudi.source.HudiTables;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real syncs, followed by one catalog that holds a pointer and one that takes commits. */
class CatalogSyncTest {
  private static final AtomicBoolean DOWN = new AtomicBoolean();
  private static final AtomicInteger DROPS = new AtomicInteger();
  private static final List<String> ENTRIES = List.of("pointer", "commits");

  private final Configuration hadoop = new Configuration();
  private final Map<String, String> settings = new HashMap<>();
  private final JdbcCatalog reader = new JdbcCatalog();
  private SyntheticTable table;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    DOWN.set(false);
    DROPS.set(0);
    table = SyntheticTable.create(folder.resolve("table"), TableShape.SMALL);
    Map<String, String> options =
        Map.of(
            "uri",
            "jdbc:sqlite:" + folder.resolve("catalog.db"),
            "warehouse",
            folder.toString(),
            "jdbc.busy_timeout",
            "60000");
    reader.setConf(hadoop);
    reader.initialize("lake", options);
    settings.put("hoodie.lockstep.formats.to.sync", "ICEBERG");
    settings.put("hoodie.lockstep.reader.grace.minutes", "0");
    settings.put("hoodie.lockstep.catalogs", String.join(",", ENTRIES));
    for (String entry : ENTRIES) {
      String prefix = Settings.CATALOG_PREFIX + entry + ".";
      options.forEach((key, value) -> settings.put(prefix + key, value));
      settings.putAll(
          Map.of(
              prefix + "catalog-name", "lake", prefix + "database", "db", prefix + "table", entry));
    }
    settings.put(Settings.CATALOG_PREFIX + "pointer.type", "jdbc");
    settings.put(Settings.CATALOG_PREFIX + "commits.catalog-impl", Committing.class.getName());
    table.insert(6);
    assertEntriesFollow();
  }

  @AfterEach
  void stop() {
    reader.close();
  }

  @Test
  void entriesStayThroughCleansSavepointsRestoresAndUpgrades() throws IOException {
    String savepoint = table.savepoint();
    for (int commit = 0; commit < 14; commit++) {
      table.upsert(commit % 3);
      table.cleanKeepingCommits(2);
      assertEntriesFollow();
    }
    table.restore(savepoint);
    assertEntriesFollow();
    settings.put("hoodie.lockstep.iceberg.format.version", "3");
    settings.put("hoodie.lockstep.columns.hide.meta", "true");
    table.deleteSavepoint(savepoint);
    for (int commit = 0; commit < 2; commit++) {
      table.upsert(4);
      assertEntriesFollow();
    }
    assertThat(entry("commits").schema().findField("_hoodie_record_key")).isNull();
    assertThat(DROPS).hasValue(0);
  }

  @Test
  void aCatalogThatIsDownKeepsItsFilesAndDelaysNoOther() throws IOException {
    settings.put("hoodie.lockstep.target.metadata.retention.commits", "1");
    List<String> before = files();
    DOWN.set(true);
    for (int commit = 0; commit < 14; commit++) {
      table.upsert(0);
      assertThat(open().sync().failures())
          .extracting(Failure::subject)
          .containsExactly("catalog commits");
      assertThat(scan("pointer")).isEqualTo(files());
      assertThat(scan("commits")).isEqualTo(before);
    }
    DOWN.set(false);
    assertEntriesFollow();
    assertThat(DROPS).hasValue(0);
  }

  @Test
  void entriesFollowATableThatWasMadeAgain() throws IOException {
    table.upsert(0);
    assertEntriesFollow();
    MoreFiles.deleteRecursively(table.base());
    table = SyntheticTable.create(table.base(), TableShape.SMALL.withColumns(4));
    table.insert(2);
    assertEntriesFollow();
  }

  @Test
  void theViewComesBackAfterAPurgeThatAlsoRemovesItsLocation() throws IOException {
    for (String dropped : ENTRIES) {
      table.upsert(0);
      assertEntriesFollow();
      Path location = Path.of(entry(dropped).location());
      reader.dropTable(TableIdentifier.of("db", dropped), true);
      MoreFiles.deleteRecursively(location);
      assertThat(files()).allSatisfy(file -> assertThat(Path.of(file)).exists());
      table.upsert(1);
      assertEntriesFollow();
    }
  }

  @Test
  void aReleaseLiftsTheGuardsInEachEntry() throws IOException {
    TableSync sync = open();
    sync.release(sync.table().targets().get(0));
    for (String entry : ENTRIES) {
      assertThat(entry(entry).location()).isEqualTo(table.base().toString());
      assertThat(entry(entry).properties()).doesNotContainKeys("gc.enabled", "write.metadata.path");
      assertThat(scan(entry)).isEqualTo(files());
    }
  }

  @Test
  void aSyncWithoutTheCatalogsSettingsSaysSoAndKeepsTheirFiles() throws IOException {
    Map<String, String> writers = Map.copyOf(settings);
    List<String> before = files();
    settings.keySet().removeIf(key -> key.startsWith("hoodie.lockstep.catalog"));
    settings.put("hoodie.lockstep.target.metadata.retention.commits", "1");
    for (int commit = 0; commit < 12; commit++) {
      table.upsert(0);
      assertThat(open().sync().failures())
          .extracting(Failure::subject)
          .containsExactlyInAnyOrder("catalog pointer", "catalog commits");
      open().sync().throwIfFailed();
    }
    ENTRIES.forEach(entry -> assertThat(scan(entry)).isEqualTo(before));

    settings.putAll(writers);
    assertEntriesFollow();

    settings.keySet().removeIf(key -> key.startsWith("hoodie.lockstep.catalog"));
    settings.put("hoodie.lockstep.catalogs", "None");
    table.upsert(0);
    open().sync().throwIfFailed();
  }

  @Test
  void anotherListOfCatalogsMakesNoVersion() {
    settings.keySet().removeIf(key -> key.startsWith(Settings.CATALOG_PREFIX + "commits"));
    settings.put("hoodie.lockstep.catalogs", "pointer");

    assertThat(open().sync().views()).singleElement().returns(0, ViewReport::commitsPublished);
  }

  @Test
  void aCopyOfTheTableDoesNotTakeItsEntries(@TempDir Path copy) throws IOException {
    List<String> originals = files();
    PathUtils.copyDirectory(table.base(), copy);
    table.continueAt(copy);
    table.upsert(0);

    assertThat(open().sync().failures())
        .hasSize(2)
        .allMatch(failure -> failure.describe().contains("belongs to another table"));

    ENTRIES.forEach(entry -> assertThat(scan(entry)).isEqualTo(originals));
  }

  @Test
  void timeTravelFindsEachCommitOfOneSync() throws IOException {
    List<String> commits = List.of(table.upsert(0), table.upsert(1), table.upsert(2));
    assertEntriesFollow();

    for (String name : ENTRIES) {
      Table entry = entry(name);
      for (String commit : commits) {
        long id =
            SnapshotUtil.snapshotIdAsOfTime(entry, table.completionTime(commit).toEpochMilli());
        assertThat(entry.snapshot(id).summary()).containsEntry("lockstep.commit", commit);
      }
    }
  }

  @Test
  void anEnginesCommitIsUndoneWithoutANewHudiCommit() {
    ENTRIES.forEach(
        entry -> entry(entry).newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit());
    // Other settings get a connection of their own, which has not just registered this version.
    ENTRIES.forEach(entry -> settings.put(Settings.CATALOG_PREFIX + entry + ".clients", "1"));

    assertEntriesFollow();
  }

  @Test
  void aCatalogsOwnMetadataFilesDoNotPileUp() throws IOException {
    for (int commit = 0; commit < 30; commit++) {
      table.upsert(0);
      open().sync().throwIfFailed();
    }

    assertThat(Path.of(entry("commits").location(), "metadata").toFile().list())
        .filteredOn(name -> name.endsWith(".metadata.json"))
        .hasSize(21);
    assertEntriesFollow();
  }

  @Test
  void aReleaseNamesTheFileForACatalogThatItCouldNotMove() {
    TableSync sync = open();
    DOWN.set(true);

    assertThatThrownBy(() -> sync.release(sync.table().targets().get(0)))
        .hasMessageContainingAll("is released", "v2.metadata.json", "catalog commits");

    assertThat(entry("pointer").properties()).doesNotContainKey("gc.enabled");
  }

  private void assertEntriesFollow() {
    open().sync().throwIfFailed();
    for (String entry : ENTRIES) {
      assertThat(scan(entry)).as(entry).isEqualTo(files());
    }
  }

  private TableSync open() {
    return HudiTables.open(table.base().toString(), settings, hadoop, Executors.NONE);
  }

  private Table entry(String name) {
    return reader.loadTable(TableIdentifier.of("db", name));
  }

  private List<String> scan(String entry) {
    return Streams.stream(entry(entry).newScan().planFiles())
        .map(task -> task.file().location())
        .sorted()
        .toList();
  }

  private List<String> files() {
    return IntStream.range(0, table.groupCount())
        .mapToObj(group -> table.currentFile(group).path().toString())
        .sorted()
        .toList();
  }

  /** A user's catalog class, which Lockstep keeps current with commits. */
  public static final class Committing extends JdbcCatalog {
    @Override
    public Table loadTable(TableIdentifier name) {
      if (DOWN.get()) {
        throw new IllegalStateException("The catalog is down");
      }
      return super.loadTable(name);
    }

    @Override
    public boolean dropTable(TableIdentifier name, boolean purge) {
      DROPS.incrementAndGet();
      return super.dropTable(name, purge);
    }
  }
}
