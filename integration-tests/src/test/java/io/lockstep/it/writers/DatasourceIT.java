package io.lockstep.it.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Project;
import io.lockstep.it.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hudi.callback.HoodieWriteCommitCallback;
import org.apache.hudi.callback.common.HoodieWriteCommitCallbackMessage;
import org.apache.hudi.config.HoodieWriteConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatasourceIT {
  private static final String ON_FAILURE = "hoodie.lockstep.on.failure";

  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"conf/datasource.properties", "conf/datasource-sync-tool.properties"})
  void theExamplePublishesEachCommit(String example) {
    HudiTable table =
        HudiTable.at(folder)
            .withoutPlugin()
            .without("hoodie.metadata.enable")
            .options(Project.properties(example))
            .write("bulk_insert", "SELECT 1 id, 'Oslo' city, 1 ts UNION ALL SELECT 2, 'Lima', 1")
            .upsert("SELECT 1 id, 'Oslo' city, 2 ts")
            .assertViewsMatch("city = 'Oslo'");

    Views.assertPublished(table, 2);
    assertThat(folder.resolve(".hoodie/metadata/.hoodie")).exists();
    assertThat(folder.resolve(".hoodie/metadata/_delta_log")).doesNotExist();
  }

  @Test
  void theUsersOwnCallbackRunsOnceAfterTheViewsArePublished() {
    HudiTable.at(folder)
        .option("hoodie.write.commit.callback.on", true)
        .option("hoodie.write.commit.callback.class", UsersCallback.class.getName())
        .upsert("SELECT 1 id");

    assertThat(UsersCallback.FOUND_VIEW).containsExactly(true);
  }

  @Test
  void aMisspeltSettingStopsTheWriterBeforeItWrites() throws IOException {
    HudiTable table =
        HudiTable.at(folder).without(ON_FAILURE).option("hoodie.lockstep.formats", "x");

    assertThatThrownBy(() -> table.upsert("SELECT 1 id")).hasStackTraceContaining("Did you mean");
    assertThat(parquetFiles()).isEmpty();
  }

  @Test
  void aReleasedTableStopsTheWriterWhateverThePolicy() throws IOException {
    HudiTable table = HudiTable.at(folder).option(ON_FAILURE, "continue");
    table.withoutPlugin().upsert("SELECT 1 id").withPlugin();
    Path own = Files.createDirectories(folder.resolve(".hoodie/.lockstep"));
    Files.writeString(own.resolve("released"), "ICEBERG");
    List<Path> before = parquetFiles();

    assertThatThrownBy(() -> table.upsert("SELECT 2 id")).hasStackTraceContaining("was released");
    assertThat(parquetFiles()).isEqualTo(before);

    table
        .withoutPlugin()
        .option("hoodie.datasource.meta.sync.enable", true)
        .option("hoodie.meta.sync.client.tool.class", HudiTable.SYNC_TOOL);
    assertThatThrownBy(() -> table.upsert("SELECT 2 id")).hasStackTraceContaining("was released");
  }

  @Test
  void aFailedSyncIsThrownOnlyOnRequestAndIsCaughtUpLater() throws IOException {
    HudiTable table = HudiTable.at(folder).without(ON_FAILURE);
    Path obstacle = Views.blockDelta(folder);

    table.upsert("SELECT 1 id");
    assertThat(Rows.of(table.iceberg())).containsExactly("{id=1}");
    assertThatThrownBy(table::sync).hasMessageContaining("DELTA");

    table.option(ON_FAILURE, " Fail ");
    assertThatThrownBy(() -> table.upsert("SELECT 2 id")).hasStackTraceContaining("DELTA");

    Files.delete(obstacle);
    table.upsert("SELECT 3 id");
    Views.assertRows(table, List.of("{id=1}", "{id=2}", "{id=3}"));
  }

  private List<Path> parquetFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
    }
  }

  /** Notes, at each call, whether the table has a view. */
  public static final class UsersCallback implements HoodieWriteCommitCallback {
    static final List<Boolean> FOUND_VIEW = new ArrayList<>();

    public UsersCallback(HoodieWriteConfig config) {}

    @Override
    public void call(HoodieWriteCommitCallbackMessage message) {
      FOUND_VIEW.add(Files.exists(Path.of(message.getBasePath(), "_delta_log")));
    }
  }
}
