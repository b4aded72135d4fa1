package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.core.config.Setting;
import io.lockstep.core.run.Executors;
import io.lockstep.core.sync.Failure;
import io.lockstep.core.sync.ReleasedException;
import io.lockstep.core.sync.TableSync;
import io.lockstep.hudi.source.HudiTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReleaseTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "ICEBERG; ICEBERG,DELTA",
        "DELTA; ICEBERG,DELTA",
        "ICEBERG; DELTA",
        "DELTA; ICEBERG"
      })
  void aRunningWriterIsStoppedWhicheverFormatsItSyncs(
      String released, String synced, @TempDir Path base) throws IOException {
    SyncedTable table = new SyncedTable(base);
    table.hudi.insert(4);
    table.sync();
    table.set(Setting.FORMATS, synced).sync();
    TableSync operator =
        HudiTables.open(
            base.toString(),
            Map.of(Setting.FORMATS.key(), released),
            SyncedTable.STOCK,
            Executors.NONE);

    operator.release(operator.table().targets().get(0));
    table.hudi.upsert(0);

    assertThat(table.trySync().failures())
        .map(Failure::cause)
        .singleElement()
        .isInstanceOf(ReleasedException.class);
  }
}
