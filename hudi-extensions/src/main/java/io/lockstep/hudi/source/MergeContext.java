package io.lockstep.hudi.source;

import io.lockstep.core.parquet.Row;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.source.Amendments;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;
import static java.util.Objects.requireNonNull;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.DefaultHoodieRecordPayload;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.read.buffer.FileGroupRecordBufferLoader;
import org.apache.hudi.common.table.read.buffer.HoodieFileGroupRecordBuffer;
import org.apache.hudi.common.table.read.buffer.KeyBasedFileGroupRecordBuffer;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;

/** Gives Hudi's reader what its Avro context lacks: row positions, and mergers that only Spark has. */
final class MergeContext extends HoodieAvroReaderContext {
  private static final Set<String> ORDERING_PAYLOADS = Set.of(OverwriteWithLatestAvroPayload.class.getName(), DefaultHoodieRecordPayload.class.getName());

  private final HoodieSchema schema;
  private final StructType columns;
  private final boolean oldMerging;
 private final boolean hasMetaColumns;
  private final TouchedRows touched;
  private @Nullable HoodieFileGroupRecordBuffer<IndexedRecord> logRecords;

  MergeContext(MergeSetup.Opened table, MergeSetup setup, Columns columns, Amendments.@Nullable BaseRows base) {
    super(table.client().getStorageConf(), table.client().getTableConfig(), Option.empty(), Option.empty(), setup.properties());
    this.schema = table.schema();
    this.columns = columns.schema().asStruct();
    this.oldMerging = setup.mergesTheOldWay() && ORDERING_PAYLOADS.contains(tableConfig.getPayloadClass());
    this.hasMetaColumns = tableConfig.populateMetaFields();
 this.touched = new TouchedRows(base, this);
  }

  TouchedRows touched() {
    return touched;
  }

  /** Hudi's own loader, but we keep hold of the records that it loads. */
  FileGroupRecordBufferLoader<IndexedRecord> bufferLoader() {
    return (context, storage, split, orderingFields, client, properties, parameters, stats, callback) -> {
      Pair<HoodieFileGroupRecordBuffer<IndexedRecord>, List<String>> loaded =
          FileGroupRecordBufferLoader.<IndexedRecord>createDefault()
              .getRecordBuffer(context, storage, split, orderingFields, client, properties, parameters, stats, callback);
      logRecords = loaded.getLeft();
      return loaded;
    };
  }

  /** Whether merging only chooses between rows, and never combines their fields. */
  boolean picksWholeRows() {
    boolean partialBlocks = ((KeyBasedFileGroupRecordBuffer<IndexedRecord>) requireNonNull(logRecords)).isPartialMergingEnabled();
    return !partialBlocks && tableConfig.getPartialUpdateMode().isEmpty() && (oldMerging || getMergeMode() != RecordMergeMode.CUSTOM);
  }

  /** The top-level columns that hold the key and the ordering values. */
  Set<String> decidingColumns() {
    Stream<String> key =
        hasMetaColumns ? Stream.of(HoodieRecord.RECORD_KEY_METADATA_FIELD) : Stream.of(tableConfig.getRecordKeyFields().orElse(new String[0]));
    return Stream.concat(key, tableConfig.getOrderingFields().stream()).map(field -> field.replaceFirst("\\..*", "")).collect(Collectors.toSet());
  }

  boolean isInLogs(Row row) {
    String key = hasMetaColumns ? (String) row.get(HoodieRecord.RECORD_KEY_META_FIELD_ORD) : getRecordContext().getRecordKey(toRecord(row), schema);
    return requireNonNull(logRecords).containsLogRecord(key);
  }

  IndexedRecord toRecord(Row row) {
    return AvroValues.toRecord(row, schema.toAvroSchema(), columns);
  }

  @Override
  public ClosableIterator<IndexedRecord> getFileRecordIterator(
      StoragePath path, long start, long length, HoodieSchema dataSchema, HoodieSchema requiredSchema, HoodieStorage storage) throws IOException {
    return FSUtils.isLogFile(path) ? super.getFileRecordIterator(path, start, length, dataSchema, requiredSchema, storage) : touched;
  }

  @Override
  public RecordMergeMode getMergeMode() {
    return oldMerging ? RecordMergeMode.CUSTOM : super.getMergeMode();
  }

  @Override
  public Option<HoodieRecordMerger> getRecordMerger(RecordMergeMode mode, String strategyId, String implementations) {
    if (oldMerging) {
      return Option.of(new OldMerger(touched, tableConfig.getPayloadClass().equals(DefaultHoodieRecordPayload.class.getName())));
    }
    return mode == RecordMergeMode.CUSTOM
        ? super.getRecordMerger(mode, strategyId, implementations)
        : Option.of(new PartialMerger(mode == RecordMergeMode.EVENT_TIME_ORDERING));
  }
}
