package io.lockstep.it.views;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Spark;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Draws schemas, partitionings, values and changes from a seed, writes them with Hudi, and compares
 * the views with Hudi's snapshot query. {@code -Dlockstep.seeds=FIRST-LAST} picks a longer run.
 */
class DifferentialIT {
  private static final int STEPS = 5;
  private static final int KEYS = 16;

  @TempDir Path folder;

  private final List<DrawnColumn> partitions = new ArrayList<>();
  private final List<DrawnColumn> columns = new ArrayList<>();
  private final List<String> droppedNames = new ArrayList<>();
  private final List<String> story = new ArrayList<>();
  private Random random;
  private HudiTable table;
  private int names;
  private String newestName = "";
  private int nextKey = KEYS;

  static LongStream seeds() {
    String[] range = System.getProperty("lockstep.seeds", "1-4").split("-", 2);
    return LongStream.rangeClosed(Long.parseLong(range[0]), Long.parseLong(range[1]));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void viewsReturnHudisRows(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    boolean alters = random.nextBoolean();
    drawTable(seed % 2 == 0, alters);
    write("insert", IntStream.range(0, KEYS));
    for (int step = 0; step < STEPS; step++) {
      switch (random.nextInt(alters ? 8 : 6)) {
        case 0, 1 -> write("upsert", someKeys());
        case 2 -> write("delete", someKeys());
        case 3 -> write("bulk_insert", IntStream.range(nextKey, nextKey += 3));
        case 4 -> addColumn(alters);
        case 5 -> runTableService();
        default -> alter();
      }
      if (step % 2 == 0) {
        compare();
      }
    }
  }

  private void drawTable(boolean mergeOnRead, boolean alters) {
    IntStream.range(0, random.nextInt(3))
        .forEach(i -> partitions.add(DrawnColumn.forPartition("p" + i, random)));
    IntStream.range(0, 6).forEach(i -> columns.add(DrawnColumn.any(newName(), random, alters)));
    table =
        HudiTable.at(folder)
            .orderedBy("version")
            .partitionedBy(
                partitions.stream().map(DrawnColumn::name).collect(Collectors.joining(",")))
            .option("hoodie.datasource.write.hive_style_partitioning", random.nextBoolean())
            .option("hoodie.datasource.write.partitionpath.urlencode", random.nextBoolean())
            .option("hoodie.schema.on.read.enable", alters)
            .option("hoodie.cleaner.commits.retained", 1 + random.nextInt(3))
            .option("hoodie.compact.inline", false);
    if (mergeOnRead) {
      table
          .mergeOnRead()
          .option("hoodie.logfile.data.block.format", random.nextInt(3) == 0 ? "parquet" : "avro");
    }
    newestName = columns.get(columns.size() - 1).name();
    story.add(table.options() + " " + partitions + " " + columns);
  }

  private IntStream someKeys() {
    return random.ints(5, 0, nextKey).distinct();
  }

  /** A key stays in one partition, and versions are drawn so that some records come late. */
  private void write(String operation, IntStream keys) {
    List<String> rows = new ArrayList<>();
    for (int key : keys.toArray()) {
      List<String> values =
          new ArrayList<>(List.of(key + " id", (1 + random.nextInt(4)) + " version"));
      partitions.forEach(
          column ->
              values.add(
                  column.value(key % 3 == 0 ? column.values().size() : key % 3)
                      + " "
                      + column.name()));
      columns.forEach(column -> values.add(column.value(random.nextInt(60)) + " " + column.name()));
      rows.add("SELECT " + String.join(", ", values));
    }
    Dataset<Row> drawn = Spark.writer().sql(String.join(" UNION ALL ", rows));
    story.add(operation);
    table.write(
        operation,
        Spark.writer()
            .createDataFrame(drawn.coalesce(1).collectAsList(), drawn.schema().asNullable())
            .coalesce(1));
  }

  private void addColumn(boolean alters) {
    DrawnColumn column =
        DrawnColumn.any(
            alters && !droppedNames.isEmpty() ? droppedNames.remove(0) : newName(), random, alters);
    columns.add(random.nextInt(columns.size()), column);
    newestName = column.name();
    if (alters) {
      alter("ADD COLUMNS (%s %s)".formatted(column.name(), column.type()));
    }
    write("upsert", someKeys());
  }

  private void runTableService() {
    String service =
        table.options().containsValue("MERGE_ON_READ") && random.nextBoolean()
            ? "hoodie.compact.inline"
            : "hoodie.clustering.inline";
    story.add(service);
    table
        .option("hoodie.compact.inline.max.delta.commits", 1)
        .option("hoodie.clustering.inline.max.commits", 1)
        .option(service, true);
    write("upsert", someKeys());
    table.option(service, false);
  }

  private void alter() {
    int index = random.nextInt(columns.size());
    DrawnColumn column = columns.get(index);
    Optional<DrawnColumn> changed = column.changed(random);
    if (changed.isPresent() && random.nextInt(3) > 0) {
      columns.set(index, changed.get());
      alter("ALTER COLUMN %s TYPE %s".formatted(column.name(), changed.get().type()));
    } else if (random.nextBoolean() && !column.name().equals(newestName)) {
      // Hudi gives the newest column's ID out again once it is
      // dropped, and then fails on old files.
      columns.remove(index);
      droppedNames.add(column.name());
      alter("DROP COLUMN " + column.name());
    } else {
      columns.set(index, column.named(newName()));
      newestName = column.name().equals(newestName) ? columns.get(index).name() : newestName;
      droppedNames.add(column.name());
      alter("RENAME COLUMN %s TO %s".formatted(column.name(), columns.get(index).name()));
    }
  }

  private void alter(String change) {
    story.add(change);
    try (AlterableTable sql = new AlterableTable(table)) {
      sql.alter(change);
    }
  }

  private void compare() {
    List<DrawnColumn> all = Stream.concat(partitions.stream(), columns.stream()).toList();
    String[] filters =
        random.ints(3, 0, all.size()).mapToObj(all::get).toList().stream()
            .map(column -> column.filter(random))
            .toArray(String[]::new);
    try {
      table.assertViewsMatch(filters);
    } catch (AssertionError e) {
      throw new AssertionError("After " + story, e);
    }
  }

  private String newName() {
    return "c" + names++;
  }
}
