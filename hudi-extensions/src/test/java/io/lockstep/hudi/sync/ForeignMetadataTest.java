package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.core.LockstepException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.sync.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileUtil;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.Transactions;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is not ours is refused with its cause, and never overwritten. */
class ForeignMetadataTest {
  private static final String FOREIGN_DELTA_TABLE =
      """
      {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
      {"metaData":{"id":"1","format":{"provider":"parquet","options":{}},\
      "schemaString":"{\\"type\\":\\"struct\\",\\"fields\\":[]}",\
      "partitionColumns":[],"configuration":{}}}
      """;

  @TempDir Path base;
  private SyncedTable table;

  @BeforeEach
  void create() throws IOException {
    table = new SyncedTable(base);
    table.hudi.insert(4);
  }

  @Test
  void anotherIcebergTableInTheFolderIsLeftAlone() throws IOException {
    Schema schema = new Schema(Types.NestedField.optional(1, "x", Types.IntegerType.get()));
    new HadoopTables(SyncedTable.STOCK).create(schema, base.toString());

    assertRefused("ICEBERG", "metadata");
    assertThat(table.views().deltaRows()).hasValue(table.hudi.rows());
  }

  @Test
  void aCatalogsIcebergTableInTheFolderIsLeftAlone() throws IOException {
    write("metadata/00000-" + UUID.randomUUID() + ".metadata.json", "{}");

    assertRefused("ICEBERG", "metadata");
  }

  @Test
  void anotherDeltaTableInTheFolderIsLeftAlone() throws IOException {
    write(deltaCommit(0), FOREIGN_DELTA_TABLE);

    assertRefused("DELTA", "_delta_log");
    assertThat(table.views().icebergRows()).hasValue(table.hudi.rows());
  }

  @Test
  void aForeignDeltaCommitStopsThatViewUntilItsLogIsDeleted() throws IOException {
    table.sync();
    write(deltaCommit(1), "{\"commitInfo\":{\"timestamp\":1,\"operation\":\"WRITE\"}}\n");
    table.hudi.upsert(0);

    assertRefused("DELTA", "_delta_log");

    FileUtil.fullyDelete(base.resolve("_delta_log").toFile());
    table.syncAndCompare();
  }

  /** An engine's commit keeps our properties, and differs in its snapshots. */
  @Test
  void aForeignIcebergCommitStopsThatViewUntilItsMetadataIsDeleted() throws IOException {
    table.sync();
    BaseTable view = (BaseTable) table.views().iceberg();
    Transaction delete = Transactions.newTransaction("engine", view.operations());
    delete.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    TableMetadata changed = ((BaseTransaction) delete).currentMetadata();
    write("metadata/v2.metadata.json", TableMetadataParser.toJson(changed));
    table.hudi.upsert(0);

    assertRefused("ICEBERG", "metadata");

    FileUtil.fullyDelete(base.resolve("metadata").toFile());
    table.syncAndCompare();
  }

  @ParameterizedTest
  @CsvSource({
    "ICEBERG, metadata/v1.metadata.json, 0",
    "ICEBERG, metadata/v1.metadata.json, 20",
    "DELTA, _delta_log/00000000000000000000.json, 0",
    "DELTA, _delta_log/00000000000000000000.json, 20"
  })
  void aVersionThatWasCutShortStopsThatViewUntilItIsDeleted(String format, String file, int length)
      throws IOException {
    table.sync();
    write(file, Files.readString(base.resolve(file)).substring(0, length));
    String folder = Path.of(file).getParent().toString();

    assertRefused(format, folder);
    assertThat(Failure.describeAll(table.trySync().failures())).contains("is damaged");

    FileUtil.fullyDelete(base.resolve(folder).toFile());
    table.syncAndCompare();
  }

  @ParameterizedTest
  @ValueSource(strings = {"metadata", "_delta_log"})
  void aDeletedViewComesBackWithoutANewCommit(String folder) throws IOException {
    table.sync();
    FileUtil.fullyDelete(base.resolve(folder).toFile());

    table.syncAndCompare();
  }

  @Test
  void anotherTablesViewsAreLeftAlone(@TempDir Path elsewhere) throws IOException {
    table.set(Setting.VIEWS_PATH, elsewhere.resolve("views")).sync();
    SyncedTable other =
        new SyncedTable(elsewhere.resolve("other"))
            .set(Setting.VIEWS_PATH, elsewhere.resolve("views"));
    other.hudi.insert(2);

    assertThatThrownBy(other::sync).hasMessageContaining("holds the views of " + base);

    table.assertViewsMatch();
  }

  /** Twice, since a refusal must not depend on what the process remembers. */
  private void assertRefused(String format, String folder) throws IOException {
    Predicate<Path> inFolder = file -> file.startsWith(base.resolve(folder));
    Map<String, String> before = table.fingerprints(inFolder);
    for (int i = 0; i < 2; i++) {
      List<Failure> failures = table.trySync().failures();

      assertThat(failures).extracting(Failure::subject).containsExactly(format);
      assertThat(failures.get(0).cause())
          .isInstanceOf(LockstepException.class)
          .hasMessageContaining(folder);
      assertThat(table.fingerprints(inFolder)).isEqualTo(before);
    }
  }

  private void write(String path, String content) throws IOException {
    Files.createDirectories(base.resolve(path).getParent());
    Files.writeString(base.resolve(path), content);
  }

  private static String deltaCommit(int version) {
    return "_delta_log/%020d.json".formatted(version);
  }
}
