package io.lockstep.it.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Project;
import io.lockstep.it.Spark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The batches are inserts, so one that is written twice shows as duplicate rows. */
class StreamingIT {
  @TempDir private Path folder;
  private HudiTable table;
  private Path obstacle;

  @BeforeEach
  void prepareTwoBatchesAndAFailingView() throws IOException {
    Path input = Files.createDirectory(folder.resolve("in"));
    for (int id = 1; id <= 2; id++) {
      Files.writeString(input.resolve(id + ".csv"), id + ",Oslo,1\n");
    }
    obstacle = Views.blockDelta(folder.resolve("trips"));
    table =
        HudiTable.at(folder.resolve("trips"))
            .options(Project.properties("conf/datasource-sync-tool.properties"))
            .options(Project.properties("conf/datasource.properties"))
            .option("hoodie.datasource.write.operation", "insert")
            .option("hoodie.merge.allow.duplicate.on.inserts", true);
  }

  @Test
  void byDefaultTheQueryGoesOn() throws Exception {
    run(false);

    assertThat(ids(table.hudi())).containsExactly(1, 2);
    assertThat(ids(table.iceberg())).containsExactly(1, 2);
  }

  @ParameterizedTest(name = "through foreachBatch: {0}")
  @ValueSource(booleans = {false, true})
  void onRequestTheQueryFailsAfterItsBatchAndResumesWithTheNext(boolean foreachBatch)
      throws Exception {
    table.option("hoodie.lockstep.on.failure", "fail");

    assertThatThrownBy(() -> run(foreachBatch))
        .isInstanceOf(StreamingQueryException.class)
        .hasMessageContaining("DELTA");
    assertThat(ids(table.hudi())).hasSize(1);

    Files.delete(obstacle);
    run(foreachBatch);
    assertThat(ids(table.hudi())).containsExactly(1, 2);
    table.assertViewsMatch();
  }

  private void run(boolean foreachBatch) throws StreamingQueryException, TimeoutException {
    DataStreamWriter<Row> writer =
        Spark.writer()
            .readStream()
            .schema("id INT, city STRING, ts INT")
            .option("maxFilesPerTrigger", 1)
            .csv(folder.resolve("in").toString())
            .writeStream()
            .trigger(Trigger.AvailableNow())
            .option("checkpointLocation", folder.resolve("checkpoint").toString());
    if (foreachBatch) {
      VoidFunction2<Dataset<Row>, Long> insert = (rows, batch) -> table.write("insert", rows);
      writer.foreachBatch(insert).start().awaitTermination();
    } else {
      writer.format("hudi").options(table.options()).start(table.basePath()).awaitTermination();
    }
  }

  private static List<Integer> ids(Dataset<Row> rows) {
    return rows.select("id").orderBy("id").as(Encoders.INT()).collectAsList();
  }
}
