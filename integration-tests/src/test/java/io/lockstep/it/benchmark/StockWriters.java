package io.lockstep.it.benchmark;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lockstep.it.Spark;
import io.lockstep.testing.Probe;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.SyntheticTable.BaseFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ForkJoinPool;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.DeltaOperations;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.Action$;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.types.StructType;
import scala.collection.JavaConverters;

/**
 * The baseline: each commit through Iceberg's {@code OverwriteFiles} and delta-spark's transaction,
 * with their default settings. It is spared reading Hudi's timeline and expiring snapshots, and
 * reads each new footer once for both formats, on 16 threads.
 */
final class StockWriters implements Publisher {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ForkJoinPool FOOTER_THREADS = new ForkJoinPool(16);

  private final Path base;
  private final Configuration hadoop;
  private final SparkSession spark;
  private final StructType sparkSchema;
  private final Table iceberg;
  private final NameMapping mapping;

  StockWriters(SyntheticTable table, Probe probe) {
    // The default log store for local paths renames through FileContext, past the probe.
    System.setProperty("spark.delta.logStore.class", "io.delta.storage.LocalLogStore");
    this.base = table.base();
    this.hadoop = probe.configuration();
    this.spark = Spark.reader();
    probe.hadoopSettings().forEach(spark.conf()::set);
    this.sparkSchema = spark.read().parquet(table.currentFile(0).path().toString()).schema();
    Schema schema = SparkSchemaUtil.convert(sparkSchema);
    PartitionSpec spec =
        PartitionSpec.builderFor(schema).identity(SyntheticTable.PARTITION_COLUMN).build();
    this.iceberg = new HadoopTables(hadoop).create(schema, spec, base.toString());
    this.mapping = MappingUtil.create(iceberg.schema());
    iceberg
        .updateProperties()
        .set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(mapping))
        .commit();
  }

  @Override
  public void publish(List<BaseFile> removed, List<BaseFile> added) throws Exception {
    List<DataFile> described =
        FOOTER_THREADS.submit(() -> added.parallelStream().map(this::describe).toList()).get();
    commitIceberg(removed, described);
    commitDelta(removed, described);
  }

  private void commitIceberg(List<BaseFile> removed, List<DataFile> added) {
    OverwriteFiles overwrite = iceberg.newOverwrite();
    removed.forEach(file -> overwrite.deleteFile(dataFile(file).build()));
    added.forEach(overwrite::addFile);
    overwrite.commit();
  }

  private void commitDelta(List<BaseFile> removed, List<DataFile> added) {
    SparkSession.setActiveSession(spark);
    OptimisticTransaction transaction =
        DeltaLog.forTable(spark, base.toString()).startTransaction();
    if (transaction.readVersion() < 0) {
      ObjectNode metadata = JSON.createObjectNode().put("id", UUID.randomUUID().toString());
      metadata.putObject("format").put("provider", "parquet").putObject("options");
      metadata.put("schemaString", sparkSchema.json()).putObject("configuration");
      metadata.putArray("partitionColumns").add(SyntheticTable.PARTITION_COLUMN);
      transaction.updateMetadataForNewTable((Metadata) action("metaData", metadata));
    }
    List<Action> actions = new ArrayList<>();
    long now = System.currentTimeMillis();
    for (BaseFile file : removed) {
      actions.add(action("remove", fileAction(file.path()).put("deletionTimestamp", now)));
    }
    for (DataFile file : added) {
      ObjectNode add = fileAction(Path.of(file.location()));
      add.put("size", file.fileSizeInBytes())
          .put("modificationTime", now)
          .put("stats", stats(file));
      add.putObject("partitionValues")
          .put(SyntheticTable.PARTITION_COLUMN, file.partition().get(0, String.class));
      actions.add(action("add", add));
    }
    transaction.commit(
        JavaConverters.asScalaBuffer(actions).toSeq(), DeltaOperations.ManualUpdate$.MODULE$);
  }

  private DataFile describe(BaseFile file) {
    Metrics metrics =
        ParquetUtil.fileMetrics(
            HadoopInputFile.fromLocation(file.path().toString(), hadoop),
            MetricsConfig.getDefault(),
            mapping);
    return dataFile(file).withMetrics(metrics).build();
  }

  private DataFiles.Builder dataFile(BaseFile file) {
    return DataFiles.builder(iceberg.spec())
        .withPath(file.path().toString())
        .withPartitionValues(List.of(file.partition()))
        .withFileSizeInBytes(file.sizeBytes())
        .withRecordCount(file.rows());
  }

  private ObjectNode fileAction(Path file) {
    String path = base.relativize(file).toString();
    return JSON.createObjectNode().put("path", path).put("dataChange", true);
  }

  private String stats(DataFile file) {
    ObjectNode stats = JSON.createObjectNode().put("numRecords", file.recordCount());
    putBounds(stats.putObject("minValues"), file.lowerBounds());
    putBounds(stats.putObject("maxValues"), file.upperBounds());
    ObjectNode nulls = stats.putObject("nullCount");
    file.nullValueCounts()
        .forEach((id, count) -> nulls.put(iceberg.schema().findColumnName(id), count));
    return stats.toString();
  }

  private void putBounds(ObjectNode target, Map<Integer, ByteBuffer> bounds) {
    bounds.forEach(
        (id, bytes) -> {
          NestedField field = iceberg.schema().findField(id);
          Object value = Conversions.fromByteBuffer(field.type(), bytes);
          target.putPOJO(field.name(), value instanceof Number ? value : value.toString());
        });
  }

  private static Action action(String type, ObjectNode content) {
    return Action$.MODULE$.fromJson(JSON.createObjectNode().set(type, content).toString());
  }
}
