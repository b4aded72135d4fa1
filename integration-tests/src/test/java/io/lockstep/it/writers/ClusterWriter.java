package io.lockstep.it.writers;

import io.lockstep.it.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.sql.SparkSession;

/** The writer of {@link ExecutorsIT}. It prints the name of each Spark stage that succeeds. */
public final class ClusterWriter {
  private ClusterWriter() {}

  public static void main(String[] arguments) throws IOException {
    String table = arguments[0];
    SparkSession spark = SparkSession.builder().getOrCreate();
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onStageCompleted(SparkListenerStageCompleted event) {
                if (event.stageInfo().failureReason().isEmpty()) {
                  System.out.println("Stage done: " + event.stageInfo().name());
                }
              }
            });
    for (String trips : List.of("(1, 'Oslo'), (2, 'Lima')", "(1, 'Oslo'), (3, 'Pune')")) {
      spark
          .sql(HostWriter.NESTED.formatted(1, trips))
          .write()
          .format("hudi")
          .option("hoodie.table.name", "trips")
          .option("hoodie.datasource.write.recordkey.field", "id")
          .option("hoodie.datasource.write.partitionpath.field", "city")
          .option("hoodie.embed.timeline.server", false)
          .option("hoodie.metadata.enable", false)
          .option("hoodie.client.init.callback.classes", "io.lockstep.hudi.LockstepInitCallback")
          .option("hoodie.lockstep.on.failure", "fail")
          .option("hoodie.lockstep.spark.executors", "always")
          .option("hoodie.lockstep.writer.support", trips.contains("Pune"))
          .mode("append")
          .save(table);
    }
    Files.write(Path.of(table + ".rows"), Rows.of(spark.read().format("hudi").load(table)));
    spark.stop();
    System.exit(0);
  }
}
