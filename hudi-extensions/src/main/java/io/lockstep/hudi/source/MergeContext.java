package io.lockstep.hudi.source;

import static java.util.Objects.requireNonNull;

import io.lockstep.core.parquet.Row;
import io.lockstep.core.run.Environment;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.source.Amendments;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.log.HoodieMergedLogRecordReader;
import org.apache.hudi.common.table.read.UpdateProcessor;
import org.apache.hudi.common.table.read.buffer.FileGroupRecordBufferLoader;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.inline.InLineFSUtils;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Gives Hudi's reader what its Avro context lacks: row positions, and mergers that only Spark has.
 */
final class MergeContext extends HoodieAvroReaderContext {

  private final HoodieSchema schema;
  private final StructType columns;
  private final boolean oldMerging;
  private final boolean hasMetaColumns;
  private final TouchedRows touched;
  private final Environment environment;
  private final String folder;
  private @Nullable LogRecords logRecords;

  /** Prepares to merge a slice whose files lie in {@code folder}. */
  MergeContext(
      Environment environment,
      String folder,
      MergeSetup.Opened table,
      MergeSetup setup,
      Columns columns,
      Amendments.@Nullable BaseRows base) {
    super(
        table.client().getStorageConf(),
        table.client().getTableConfig(),
        Option.empty(),
        Option.empty(),
        setup.properties());
    this.environment = environment;
    this.folder = folder;
    this.schema = table.schema();
    this.columns = columns.schema().asStruct();
    this.oldMerging = setup.mergesTheOldWay();
    this.recordContext = new SparkLikeRecords(tableConfig);
    this.hasMetaColumns = tableConfig.populateMetaFields();
    this.touched = new TouchedRows(base, this);
  }

  TouchedRows touched() {
    return touched;
  }

  /** Reads the logs as Hudi's default loader does, but into a buffer that we keep hold of. */
  FileGroupRecordBufferLoader<IndexedRecord> bufferLoader() {
    return (context,
        storage,
        split,
        orderingFields,
        client,
        properties,
        parameters,
        stats,
        callback) -> {
      String baseInstant = split.getBaseFileOption().map(HoodieBaseFile::getCommitTime).orElse("");
      LogRecords records =
          new LogRecords(
              baseInstant,
              context,
              client,
              properties,
              orderingFields,
              UpdateProcessor.create(stats, context, false, callback, properties));
      logRecords = records;
      try (HoodieMergedLogRecordReader<IndexedRecord> logs =
          HoodieMergedLogRecordReader.<IndexedRecord>newBuilder()
              .withHoodieReaderContext(context)
              .withMetaClient(client)
              .withStorage(storage)
              .withPartition(split.getPartitionPath())
              .withLogFiles(split.getLogFiles())
              .withBufferSize(MergeSetup.LOG_BUFFER_BYTES)
              .withRecordBuffer(records)
              .build()) {
        return Pair.of(records, logs.getValidBlockInstants());
      } catch (RuntimeException | LinkageError e) {
        records.close(); // Hudi closes only a buffer that it was given, and this may have spilled.
        throw e;
      }
    };
  }

  /** Whether merging only chooses between rows, and never combines their fields. */
  boolean picksWholeRows() {
    boolean partialBlocks = requireNonNull(logRecords).isPartialMergingEnabled();
    return !partialBlocks
        && tableConfig.getPartialUpdateMode().isEmpty()
        && (oldMerging
            ? OldMerger.onlyChooses(tableConfig)
            : getMergeMode() != RecordMergeMode.CUSTOM);
  }

  /** The top-level columns that hold the key and the ordering values. */
  Set<String> decidingColumns() {
    Stream<String> key =
        hasMetaColumns
            ? Stream.of(HoodieRecord.RECORD_KEY_METADATA_FIELD)
            : Stream.of(tableConfig.getRecordKeyFields().orElse(new String[0]));
    return Stream.concat(key, tableConfig.getOrderingFields().stream())
        .map(field -> field.replaceFirst("\\..*", ""))
        .collect(Collectors.toSet());
  }

  boolean isInLogs(Row row) {
    String key =
        hasMetaColumns
            ? (String) row.get(HoodieRecord.RECORD_KEY_META_FIELD_ORD)
            : getRecordContext().getRecordKey(toRecord(row), schema);
    return requireNonNull(logRecords).containsLogRecord(key);
  }

  IndexedRecord toRecord(Row row) {
    return AvroValues.toRecord(row, schema.toAvroSchema(), columns);
  }

  @Override
  public ClosableIterator<IndexedRecord> getFileRecordIterator(
      StoragePath path,
      long start,
      long length,
      HoodieSchema dataSchema,
      HoodieSchema requiredSchema,
      HoodieStorage storage)
      throws IOException {
    if (!FSUtils.isLogFile(path)) {
      return touched;
    }
    String log = folder + "/" + InLineFSUtils.getOuterFilePathFromInlinePath(path).getName();
    return new ParquetBlock(
        environment, log, InLineFSUtils.startOffset(path), length, requiredSchema.toAvroSchema());
  }

  @Override
  public RecordMergeMode getMergeMode() {
    return oldMerging ? RecordMergeMode.CUSTOM : super.getMergeMode();
  }

  @Override
  public Option<HoodieRecordMerger> getRecordMerger(
      RecordMergeMode mode, String strategyId, String implementations) {
    if (oldMerging) {
      return Option.of(new OldMerger(touched, tableConfig));
    }
    return mode == RecordMergeMode.CUSTOM
        ? super.getRecordMerger(mode, strategyId, implementations)
        : Option.of(new PartialMerger(mode == RecordMergeMode.EVENT_TIME_ORDERING));
  }
}
