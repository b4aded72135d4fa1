package io.lockstep.it.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockstep.it.Spark;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.TypeUtil;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.DeltaOperations;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.JavaConverters;
import scala.collection.immutable.Map.Map1;

/**
 * Writes the views that Apache XTable leaves beside a Hudi table, by the calls to Iceberg's and
 * Delta's libraries that its two conversion targets make.
 */
final class XTableViews {
  private static final String CURSOR_KEY = "XTABLE_METADATA";
  private static final String CURSOR =
      "{\"lastInstantSynced\":\"2024-01-01T00:00:00Z\",\"instantsToConsiderForNextSync\":[],\"version\":0}";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path base;
  private final StructType deltaSchema;
  private final String deltaPartitionColumn;
  private final Table iceberg;
  private Set<Listed> listed = Set.of();

  /** A file as XTable lists it, with its partition value as text. */
  record Listed(Path path, String partition, long rows) {
    long sizeBytes() {
      return path.toFile().length();
    }
  }

  /**
   * Creates the Iceberg table, whose field IDs are not those that a new view would get.
   *
   * @param byDay whether the {@code partitionSpec} is of type DAY, and not VALUE
   */
  XTableViews(
      Path base,
      StructType columns,
      String partitionColumn,
      boolean byDay,
      @Nullable Catalog catalog) {
    this.base = base;
    this.deltaPartitionColumn =
        byDay ? "xtable_partition_col_DAY_" + partitionColumn : partitionColumn;
    this.deltaSchema =
        byDay
            ? columns.add(
                deltaPartitionColumn,
                DataTypes.DateType,
                true,
                new MetadataBuilder()
                    .putString(
                        "delta.generationExpression", "CAST(" + partitionColumn + " as DATE)")
                    .build())
            : columns;
    AtomicInteger lastId = new AtomicInteger(100);
    Schema numbered =
        TypeUtil.assignFreshIds(SparkSchemaUtil.convert(columns), lastId::incrementAndGet);
    Schema schema =
        new Schema(
            numbered.columns().stream()
                .map(field -> field.name().equals("id") ? field.asRequired() : field)
                .toList(),
            Set.of(numbered.findField("id").fieldId()));
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    String location = "file://" + base;
    this.iceberg =
        catalog == null
            ? new HadoopTables(new Configuration())
                .create(new Schema(), PartitionSpec.unpartitioned(), Map.of(), location)
            : catalog.createTable(
                TableIdentifier.of("rides", "trips"),
                new Schema(),
                PartitionSpec.unpartitioned(),
                location,
                Map.of());
    TableOperations operations = ((BaseTable) iceberg).operations();
    operations.commit(
        operations.current(),
        TableMetadata.buildFrom(operations.current())
            .setCurrentSchema(schema, schema.highestFieldId())
            .setDefaultPartitionSpec(
                (byDay ? spec.day(partitionColumn) : spec.identity(partitionColumn)).build())
            .build());
  }

  Table iceberg() {
    iceberg.refresh();
    return iceberg;
  }

  DeltaLog delta() {
    return DeltaLog.forTable(Spark.reader(), "file://" + base);
  }

  /** One sync, after which both views list these files. */
  void publish(Set<Listed> files) {
    List<Listed> added = files.stream().filter(file -> !listed.contains(file)).toList();
    List<Listed> removed = listed.stream().filter(file -> !files.contains(file)).toList();
    commitIceberg(added, removed);
    commitDelta(added, removed);
    listed = files;
  }

  private void commitIceberg(List<Listed> added, List<Listed> removed) {
    Transaction transaction = iceberg().newTransaction();
    transaction
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(iceberg.schema())))
        .set(CURSOR_KEY, CURSOR)
        .set(TableProperties.WRITE_DATA_LOCATION, "file://" + base)
        .set(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true")
        .commit();
    OverwriteFiles overwrite = transaction.newOverwrite().set(CURSOR_KEY, CURSOR);
    added.forEach(file -> overwrite.addFile(dataFile(file)));
    removed.forEach(file -> overwrite.deleteFile(dataFile(file)));
    overwrite.commit();
    transaction.commitTransaction();
  }

  private DataFile dataFile(Listed file) {
    return DataFiles.builder(iceberg.spec())
        .withPath("file:" + file.path())
        .withFileSizeInBytes(file.sizeBytes())
        .withRecordCount(file.rows())
        .withFormat(FileFormat.PARQUET)
        .withPartitionValues(List.of(file.partition()))
        .build();
  }

  private void commitDelta(List<Listed> added, List<Listed> removed) {
    DeltaLog log = delta();
    OptimisticTransaction transaction = log.startTransaction(Option.empty(), Option.empty());
    Map<String, String> configuration =
        Map.of(
            "delta.minReaderVersion",
            "1",
            "delta.minWriterVersion",
            "4",
            CURSOR_KEY,
            CURSOR,
            "delta.logRetentionDuration",
            "interval 168 hours");
    Map<String, ?> metadata =
        Map.of(
            "id",
            log.tableId(),
            "name",
            "trips",
            "description",
            "",
            "schemaString",
            deltaSchema.json(),
            "partitionColumns",
            List.of(deltaPartitionColumn),
            "configuration",
            configuration,
            "createdTime",
            1,
            "format",
            Map.of("provider", "parquet", "options", Map.of()));
    transaction.updateMetadata((Metadata) action("metaData", metadata), false);
    List<Action> actions = new ArrayList<>();
    added.forEach(file -> actions.add(fileAction("add", file)));
    removed.forEach(file -> actions.add(fileAction("remove", file)));
    transaction.commit(
        JavaConverters.asScalaBuffer(actions),
        DeltaOperations.ManualUpdate$.MODULE$,
        new Map1<>(CURSOR_KEY, CURSOR));
  }

  private Action fileAction(String type, Listed file) {
    return action(
        type,
        Map.of(
            "path",
            base.relativize(file.path()).toString(),
            "partitionValues",
            Map.of(deltaPartitionColumn, file.partition()),
            "size",
            file.sizeBytes(),
            "dataChange",
            true,
            "stats",
            "{\"numRecords\":" + file.rows() + "}",
            type.equals("add") ? "modificationTime" : "deletionTimestamp",
            System.currentTimeMillis()));
  }

  private static Action action(String type, Map<String, ?> body) {
    return Action.fromJson(JSON.valueToTree(Map.of(type, body)).toString());
  }
}
