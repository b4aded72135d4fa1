package io.lockstep.it.benchmark;

import io.lockstep.it.Spark;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;

/** Query planning by each format's own reader, from cold. Both return how many files they chose. */
final class Readers {
  private Readers() {}

  static long planIceberg(Path base, Expression filter, Configuration hadoop) throws IOException {
    TableScan scan = new HadoopTables(hadoop).load(base.toString()).newScan().filter(filter);
    long files = 0;
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      for (FileScanTask unused : tasks) {
        files++;
      }
    }
    return files;
  }

  static long planDelta(Path base) {
    SparkSession.setActiveSession(Spark.reader());
    DeltaLog.clearCache();
    return Spark.reader().read().format("delta").load(base.toString()).inputFiles().length;
  }
}
