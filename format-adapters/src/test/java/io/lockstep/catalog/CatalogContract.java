package io.lockstep.catalog;

import static io.lockstep.catalog.StoredView.DELTA;
import static io.lockstep.catalog.StoredView.ICEBERG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.lockstep.core.LockstepException;
import io.lockstep.core.catalog.CatalogFollower;
import io.lockstep.core.catalog.CatalogPosition;
import io.lockstep.core.catalog.ViewHead;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every catalog. Each subclass runs it with one example of conf/catalogs. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CatalogContract<C extends TestCatalog> {
  static final String DATABASE = "analytics";
  static final Configuration HADOOP = new Configuration();

  private static final String LINES = "lines array<struct<at:timestamp,tags:map<string,int>>>";

  private final String example;
  private int tables;
  private int processes;

  C catalog;
  SampleTable table;
  Path folder;

  CatalogContract(String example) {
    this.example = example;
  }

  abstract C start(Path folder) throws Exception;

  /** The most requests that one more commit may cost. */
  abstract int requestsPerCommit(String format);

  @BeforeAll
  void startCatalog(@TempDir Path serverFolder) throws Exception {
    catalog = start(serverFolder);
  }

  @AfterAll
  void stopCatalog() throws Exception {
    if (catalog != null) {
      catalog.close();
    }
  }

  @BeforeEach
  void makeTable(@TempDir Path tableFolder) {
    tables++;
    folder = tableFolder;
    table = new SampleTable(folder.resolve("table"), "Orders-" + tables).append();
  }

  @ParameterizedTest
  @MethodSource("formats")
  void registersOnTheFirstSyncAndFollowsEachCommit(String format) throws Exception {
    CatalogFollower follower = follower(format);
    assertThat(follower.position(table.head(format)))
        .isEqualTo(new CatalogPosition(name(format).toString(), null));
    for (int commit = 0; commit < 3; commit++) {
      follower.follow(table.append().head(format));
      assertCurrent(format);
    }
    assertThat(catalog.columns(name(format)))
        .containsExactly(
            "id bigint The key", "note string", "price decimal(9,2)", LINES, "city string");
  }

  @ParameterizedTest
  @MethodSource("formats")
  void makesTheNamespaceAndTakesTheChosenName(String format) throws Exception {
    TableName chosen = new TableName("fresh_" + tables, "chosen");
    follower(format, Map.of("database", chosen.database(), "table", "chosen", "formats", format))
        .follow(table.head(format));
    assertThat(catalog.columns(chosen)).contains("note string");
  }

  @ParameterizedTest
  @MethodSource("formats")
  void showsAddedDroppedRenamedAndCommentedColumns(String format) throws Exception {
    CatalogFollower follower = follower(format);
    follower.follow(table.head(format));
    table
        .iceberg()
        .updateSchema()
        .deleteColumn("note")
        .renameColumn("price", "cost")
        .addColumn("day", Types.DateType.get(), "It's \"new\"; --")
        .moveBefore("day", "city")
        .commit();
    assertThat(follower.position(table.head(format)).versionsBehind()).isEqualTo(1);
    follower.follow(table.append().head(format));
    assertCurrent(format);
    assertThat(catalog.columns(name(format)))
        .containsExactly(
            "id bigint The key",
            "cost decimal(9,2)",
            LINES,
            "day date It's \"new\"; --",
            "city string");
  }

  @ParameterizedTest
  @MethodSource("formats")
  void neverMovesBackwards(String format) throws Exception {
    ViewHead old = table.head(format);
    table.iceberg().updateSchema().deleteColumn("note").commit();
    follower(format).follow(table.append().head(format));
    follower(format).follow(old);
    assertCurrent(format);
    assertThat(catalog.columns(name(format))).doesNotContain("note string");
  }

  @Test
  void racingWritersEndAtTheNewestVersion() throws Exception {
    assumeTakes(ICEBERG);
    List<Callable<Void>> writers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      ViewHead first = table.append().head(ICEBERG);
      ViewHead second = table.append().head(ICEBERG);
      CatalogFollower follower = follower(ICEBERG);
      writers.add(
          () -> {
            follower.follow(first);
            follower.follow(second);
            return null;
          });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Void> writer : threads.invokeAll(Lists.reverse(writers))) {
        writer.get();
      }
    } finally {
      threads.shutdown();
    }
    assertCurrent(ICEBERG);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void costsAFewRequestsACommitAndNoneForTheSameHead(String format) throws Exception {
    assumeTrue(catalog.requests().isPresent());
    Settings settings = settings(Map.of());
    follower(format, settings).follow(table.head(format));
    for (int commit = 0; commit < 3; commit++) {
      int before = catalog.requests().orElseThrow();
      follower(format, settings).follow(table.append().head(format));
      follower(format, settings).follow(table.head(format));
      assertThat(catalog.requests().orElseThrow() - before).isEqualTo(requestsPerCommit(format));
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void catchesUpAfterAnOutageWhoseErrorHoldsNoSecret(String format) throws Exception {
    CatalogFollower follower = follower(format);
    follower.follow(table.head(format));
    table.append().iceberg().updateSchema().deleteColumn("note").commit();
    catalog.setDown(true);
    try {
      assertThatThrownBy(() -> follower.follow(table.append().head(format)))
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll(name(format).toString(), follower.name())
          .extracting(Throwables::getStackTraceAsString)
          .satisfies(
              trace ->
                  assertThat(trace)
                      .doesNotContain("test-token", "test-client-secret", "test-password"));
    } finally {
      catalog.setDown(false);
    }
    follower.follow(table.head(format));
    assertCurrent(format);
    assertThat(catalog.columns(name(format))).doesNotContain("note string");
  }

  @ParameterizedTest
  @MethodSource("formats")
  void leavesAnotherTablesEntryAlone(String format) throws Exception {
    ViewHead other = new SampleTable(folder.resolve("table2"), "other").append().head(format);
    if (format.equals(ICEBERG)) {
      catalog.registerIceberg(name(format), other.metadataLocation());
    } else {
      catalog.registerFolder(name(format), "delta", other.location());
    }
    assertThatThrownBy(() -> follower(format).follow(table.append().head(format)))
        .isInstanceOf(LockstepException.class)
        .hasMessageContainingAll("belongs to another table", "table, or remove");
    if (format.equals(ICEBERG)) {
      assertThat(catalog.metadataFile(name(format))).isEqualTo(other.metadataLocation());
    } else {
      assertThat(catalog.deltaLocation(name(format))).endsWith(other.location());
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void leavesHudisEntryForTheSameFolderAlone(String format) throws Exception {
    assumeTakes(DELTA);
    catalog.registerFolder(name(format), "hudi", table.base().toString());
    assertThatThrownBy(() -> follower(format).follow(table.head(format)))
        .hasMessageContaining("belongs to another table");
    assertThat(catalog.columns(name(format))).containsExactly("theirs int");
  }

  @ParameterizedTest
  @MethodSource("formats")
  void takesOverFromXTable(String format) throws Exception {
    if (format.equals(ICEBERG)) {
      catalog.registerIceberg(name(format), table.writeAsXTable(table.current().uuid()));
    } else {
      catalog.registerFolder(name(format), "delta", "file:" + table.base() + "/");
    }
    assertFollowsAndDeletesNothing(format);
    assertThat(catalog.columns(name(format))).contains("note string");
  }

  @Test
  void takesOverFromXTableWhenTheViewDidNotKeepItsUuid() throws Exception {
    assumeTakes(ICEBERG);
    catalog.registerIceberg(name(ICEBERG), table.writeAsXTable(UUID.randomUUID().toString()));
    assertFollowsAndDeletesNothing(ICEBERG);
  }

  @ParameterizedTest
  @MethodSource("formats")
  void followsATableThatWasMadeAgainAtTheSamePath(String format) throws Exception {
    CatalogFollower follower = follower(format);
    follower.follow(table.head(format));
    ViewHead old = table.append().append().append().head(format);
    follower.follow(old);
    table.overwrite().iceberg().updateSchema().deleteColumn("note").commit();
    assertFollowsAndDeletesNothing(format);
    assertThat(catalog.columns(name(format))).doesNotContain("note string");
    if (format.equals(ICEBERG)) {
      follower(format).follow(old);
      assertCurrent(format);
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void registersAgainAfterADrop(String format) throws Exception {
    CatalogFollower follower = follower(format);
    follower.follow(table.head(format));
    List<Path> files = table.filesOnStorage();
    catalog.drop(name(format));
    assertThat(table.filesOnStorage()).containsAll(files);
    follower.follow(table.append().head(format));
    assertCurrent(format);
  }

  @Test
  void followsExpiryTagsAndNewPartitioning() throws Exception {
    assumeTakes(ICEBERG);
    CatalogFollower follower = follower(ICEBERG);
    long first = table.current().currentSnapshot().snapshotId();
    table.iceberg().manageSnapshots().createTag("old", first).commit();
    follower.follow(table.append().append().head(ICEBERG));
    table.iceberg().updateSpec().addField("note").commit();
    long tagged = table.append().current().currentSnapshot().snapshotId();
    table.iceberg().manageSnapshots().removeTag("old").createTag("savepoint", tagged).commit();
    table
        .append()
        .iceberg()
        .expireSnapshots()
        .expireOlderThan(Long.MAX_VALUE)
        .deleteWith(file -> {})
        .commit();
    follower.follow(table.head(ICEBERG));
    assertCurrent(ICEBERG);
    assertThat(entry().snapshots()).hasSize(2);
  }

  List<String> formats() {
    return Lists.transform(
        Catalogs.configured(settings(Map.of()), HADOOP), CatalogFollower::format);
  }

  TableName name(String format) {
    return new TableName(DATABASE, "orders_" + tables + "_" + format.toLowerCase(Locale.ROOT));
  }

  CatalogFollower follower(String format) {
    return follower(format, Map.of());
  }

  /** A follower with a connection and a memory of its own, as in another process. */
  CatalogFollower follower(String format, Map<String, String> options) {
    return follower(format, settings(options));
  }

  private static CatalogFollower follower(String format, Settings settings) {
    return Catalogs.configured(settings, HADOOP).stream()
        .filter(follower -> follower.format().equals(format))
        .findFirst()
        .orElseThrow();
  }

  Settings settings(Map<String, String> options) {
    Properties lines = new Properties();
    try (Reader reader = Files.newBufferedReader(Path.of("../conf/catalogs", example))) {
      lines.load(reader);
    } catch (IOException e) {
      throw new AssertionError(e);
    }
    String exampleName = lines.getProperty(Setting.CATALOGS.key());
    processes++;
    String name = exampleName + processes;
    Map<String, String> all = new HashMap<>();
    CatalogType.named(exampleName).ifPresent(type -> all.put("type", exampleName));
    Settings.parse(Maps.fromProperties(lines))
        .catalogOptions()
        .forEach((key, value) -> all.put(key.substring(exampleName.length() + 1), value));
    all.putAll(catalog.address());
    all.putAll(options);
    Map<String, String> properties = new HashMap<>(Map.of(Setting.CATALOGS.key(), name));
    all.forEach((key, value) -> properties.put(Settings.CATALOG_PREFIX + name + "." + key, value));
    return Settings.parse(properties);
  }

  Table entry() throws Exception {
    return SampleTable.load(catalog.metadataFile(name(ICEBERG)));
  }

  void assertCurrent(String format) throws Exception {
    if (format.equals(ICEBERG)) {
      Table entry = entry();
      Table view = table.iceberg();
      assertThat(SampleTable.scan(entry)).isNotEmpty().isEqualTo(SampleTable.scan(view));
      assertThat(entry.uuid()).isEqualTo(view.uuid());
      assertThat(entry.location()).isEqualTo(view.location());
      assertThat(entry.schema().asStruct()).isEqualTo(view.schema().asStruct());
      assertThat(entry.spec()).isEqualTo(view.spec());
      assertThat(entry.refs()).isEqualTo(view.refs());
      assertThat(entry.snapshots()).extracting(Snapshot::snapshotId).isEqualTo(snapshotIds(view));
    } else {
      assertThat(catalog.deltaLocation(name(format))).matches("file:/*" + table.base() + "/?");
    }
    assertThat(follower(format).position(table.head(format)).versionsBehind()).isZero();
  }

  private void assertFollowsAndDeletesNothing(String format) throws Exception {
    List<Path> files = table.append().filesOnStorage();
    follower(format).follow(table.head(format));
    assertCurrent(format);
    assertThat(table.filesOnStorage()).containsAll(files);
  }

  private void assumeTakes(String format) {
    assumeTrue(formats().contains(format));
  }

  private static List<Long> snapshotIds(Table table) {
    return Lists.transform(Lists.newArrayList(table.snapshots()), Snapshot::snapshotId);
  }
}
