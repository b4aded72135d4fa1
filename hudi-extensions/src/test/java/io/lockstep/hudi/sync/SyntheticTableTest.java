package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.util.ClassSecurityValidator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieActiveTimeline;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.common.util.CleanerUtils;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The other tests trust the synthetic table's rows, so here Hudi's own classes check them. */
class SyntheticTableTest {
  private final Configuration hadoop = new Configuration();

  @TempDir Path base;

  @BeforeAll
  static void trustHudisAvroModels() {
    ClassSecurityValidator.setGlobal(
        ClassSecurityValidator.composite(
            ClassSecurityValidator.getGlobal(),
            type -> type.getPackageName().equals("org.apache.hudi.avro.model")));
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 9})
  void hudiReadsTheRowsThatTheTableClaims(int tableVersion) throws IOException {
    SyntheticTable table =
        SyntheticTable.create(base, TableShape.SMALL.withTableVersion(tableVersion));
    String first = table.insert(7);
    table.upsert(0, 4);
    table.overwritePartition(1);
    assertHudiAgrees(table);

    String pending = table.beginUpsert(0, 6).instant();
    assertHudiAgrees(table);
    table.rollback(pending);
    String savepoint = table.savepoint();
    table.upsert(1);
    table.overwritePartition(0);
    table.restore(savepoint);
    table.upsert(0);
    table.upsert(0);
    table.cleanKeepingCommits(1);
    assertHudiAgrees(table);

    table.deleteSavepoint(savepoint);
    table.upsert(2);
    table.cleanKeepingVersions(1);
    table.archive(2);
    assertHudiAgrees(table);
    assertThat(open().getActiveTimeline().containsInstant(first)).isFalse();
    assertThat(open().getArchivedTimeline().containsInstant(first)).isTrue();

    if (tableVersion == 6) {
      table.upgrade();
      table.upsert(1);
      assertHudiAgrees(table);
    }
  }

  private void assertHudiAgrees(SyntheticTable table) throws IOException {
    HoodieTableMetaClient client = open();
    HoodieActiveTimeline timeline = client.getActiveTimeline();
    for (HoodieInstant instant : timeline.filterCompletedInstants().getInstants()) {
      assertThat(contents(client, instant)).as("%s", instant).isNotEmpty();
    }
    List<String> rows = new ArrayList<>();
    try (HoodieTableFileSystemView view =
        HoodieTableFileSystemView.fileListingBasedFileSystemView(
            new HoodieLocalEngineContext(client.getStorageConf()),
            client,
            timeline.getCommitsTimeline().filterCompletedInstants())) {
      for (String partition : List.of("p0000000", "p0000001", "p0000002")) {
        view.getLatestBaseFiles(partition)
            .map(file -> new org.apache.hadoop.fs.Path(file.getPath()))
            .forEach(file -> rows.addAll(ParquetRows.of(file, partition, hadoop)));
      }
    }
    assertThat(rows).isNotEmpty().containsExactlyInAnyOrderElementsOf(table.rows());
  }

  private static Iterable<String> contents(HoodieTableMetaClient client, HoodieInstant instant)
      throws IOException {
    HoodieActiveTimeline timeline = client.getActiveTimeline();
    return switch (instant.getAction()) {
      case "commit" -> timeline.readCommitMetadata(instant).getWritePartitionPaths();
      case "replacecommit" ->
          timeline.readReplaceCommitMetadata(instant).getPartitionToReplaceFileIds().keySet();
      case "clean" ->
          CleanerUtils.getCleanerMetadata(client, instant).getPartitionMetadata().keySet();
      case "rollback" -> timeline.readRollbackMetadata(instant).getCommitsRollback();
      case "restore" -> timeline.readRestoreMetadata(instant).getInstantsToRollback();
      case "savepoint" -> timeline.readSavepointMetadata(instant).getPartitionMetadata().keySet();
      default -> List.of();
    };
  }

  private HoodieTableMetaClient open() {
    return HoodieTableMetaClient.builder()
        .setConf(new HadoopStorageConfiguration(hadoop))
        .setBasePath(base.toString())
        .build();
  }
}
