package io.lockstep.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Spark;
import io.lockstep.it.benchmark.Result.Sample;
import io.lockstep.it.benchmark.Scenario.Kind;
import io.lockstep.testing.Probe;
import io.lockstep.testing.SyntheticTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Real Spark upserts on every core, with Hudi's default metadata table. Each is timed without the
 * plugin and followed by a timed sync; then the table is scanned through Hudi and both views.
 */
final class SparkWorkload {
  private final Trial trial;
  private final Probe probe = Probe.create();
  private final Meter meter = new Meter(probe);
  private final HudiTable table;

  SparkWorkload(Trial trial) {
    this.trial = trial;
    this.table =
        HudiTable.at(trial.file("table"))
            .withoutPlugin()
            .without("hoodie.metadata.enable")
            .option("hoodie.table.name", SyntheticTable.NAME)
            .partitionedBy(SyntheticTable.PARTITION_COLUMN)
            .orderedBy("version");
    if (trial.kind() == Kind.MERGE_ON_READ) {
      table.mergeOnRead();
    }
  }

  List<Result> run() throws Exception {
    SyncTool tool = new SyncTool(trial, trial.file("table"), probe);
    table.upsert(rows(0, 100));
    tool.sync();
    table.upsert(rows(1, trial.size(Size.UPDATE_PERCENT)));
    tool.sync();
    List<Sample> writes = new ArrayList<>();
    List<Sample> syncs = new ArrayList<>();
    for (int i = 0; i < trial.size(Size.SYNCS); i++) {
      String query = rows(i + 2, trial.size(Size.UPDATE_PERCENT));
      meter.settle();
      writes.add(meter.measure(() -> table.upsert(query)));
      meter.settle();
      syncs.add(meter.measure(tool::sync));
    }
    Row expected = digest(table.hudi());
    return List.of(
        new Result("upsert", "Hudi's own write", writes),
        new Result("upsert", trial.label() + ", sync", syncs),
        scan("Hudi's snapshot query", table::hudi, expected),
        scan(trial.label() + ", Iceberg", table::iceberg, expected),
        scan(trial.label() + ", Delta", table::delta, expected));
  }

  private Result scan(String party, Supplier<Dataset<Row>> reader, Row expected) throws Exception {
    String label = digest(reader.get()).equals(expected) ? party : party + " (WRONG ROWS)";
    meter.settle();
    List<Sample> samples = new ArrayList<>();
    for (int i = 0; i < trial.size(Size.SYNCS); i++) {
      samples.add(meter.measure(() -> assertThat(digest(reader.get()).getLong(0)).isPositive()));
    }
    return new Result("scan of every row", label, samples);
  }

  private static Row digest(Dataset<Row> rows) {
    return rows.selectExpr("count(*)", "sum(hash(id, part, version, amount, price, name, note))")
        .first();
  }

  private String rows(int version, int percent) {
    return """
        SELECT id, concat('p', id %% %d) AS part, %dL AS version, id * %2$d AS amount,
               CAST(id AS double) / 7 AS price, concat('name-', id %% 1000) AS name,
               md5(concat(id, '-', %2$d)) AS note %s
        FROM range(0, %d, 1, %d) WHERE pmod(hash(id, %2$d), 100) < %d
        """
        .formatted(
            trial.size(Size.PARTITIONS),
            version,
            IntStream.range(0, trial.size(Size.ARRAYS))
                .mapToObj(i -> ", array(id, " + i + ") AS list" + i)
                .collect(Collectors.joining()),
            trial.size(Size.ROWS),
            Spark.writer().sparkContext().defaultParallelism(),
            percent);
  }
}
