package io.lockstep.hudi.source;

import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.apache.hudi.common.config.HoodieMemoryConfig;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.KeySpec;
import org.apache.hudi.common.table.log.block.HoodieDataBlock;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.UpdateProcessor;
import org.apache.hudi.common.table.read.buffer.KeyBasedFileGroupRecordBuffer;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ExternalSpillableMap;
import org.jspecify.annotations.Nullable;

/**
 * Hudi's buffer of merged log records, with a plain estimate of their size. Hudi's own walks each
 * record's schema too, by reflection.
 */
final class LogRecords extends KeyBasedFileGroupRecordBuffer<IndexedRecord> {
  private static final long OBJECT_BYTES = 32;

  private final String baseInstant;
  private final Set<String> matchedKeys = new HashSet<>();

  /** Whether every block says which rows of the base file it is for. */
  private boolean positional = true;

  LogRecords(
      String baseInstant,
      HoodieReaderContext<IndexedRecord> context,
      HoodieTableMetaClient client,
      TypedProperties properties,
      List<String> orderingFields,
      UpdateProcessor<IndexedRecord> updates) {
    super(
        context,
        client,
        context.getMergeMode(),
        client.getTableConfig().getPartialUpdateMode(),
        properties,
        orderingFields,
        updates);
    this.baseInstant = baseInstant;
  }

  @Override
  public void processDataBlock(HoodieDataBlock block, Option<KeySpec> keys) throws IOException {
    positional &= baseInstant.equals(block.getBaseFileInstantTimeOfPositions());
    super.processDataBlock(block, keys);
  }

  @Override
  public void processDeleteBlock(HoodieDeleteBlock block) throws IOException {
    positional &= baseInstant.equals(block.getBaseFileInstantTimeOfPositions());
    super.processDeleteBlock(block);
  }

  /**
   * Merging by key changes only the first of several base rows with one key. Where the blocks have
   * positions Spark merges by those, and changes them all.
   */
  @Override
  protected boolean hasNextBaseRecord(IndexedRecord base) throws IOException {
    if (!positional) {
      return super.hasNextBaseRecord(base);
    }
    String key = readerContext.getRecordContext().getRecordKey(base, readerSchema);
    matchedKeys.add(key);
    return hasNextBaseRecord(base, records.get(key));
  }

  @Override
  protected void initializeLogRecordIterator() {
    matchedKeys.forEach(records::remove);
    super.initializeLogRecordIterator();
  }

  @Override
  protected ExternalSpillableMap<Serializable, BufferedRecord<IndexedRecord>> initializeRecordsMap(
      String spillFolder) throws IOException {
    return new ExternalSpillableMap<>(
        props.getLong(HoodieMemoryConfig.MAX_MEMORY_FOR_MERGE.key()),
        spillFolder,
        LogRecords::sizeOf,
        record -> 2 * OBJECT_BYTES + sizeOf(record.getRecord()),
        ExternalSpillableMap.DiskMapType.BITCASK,
        readerContext.getRecordSerializer(),
        false,
        "lockstep");
  }

  private static long sizeOf(@Nullable Object value) {
    long content = 0;
    if (value instanceof IndexedRecord record) {
      content =
          IntStream.range(0, record.getSchema().getFields().size())
              .mapToLong(i -> sizeOf(record.get(i)))
              .sum();
    } else if (value instanceof Collection<?> items) {
      content = items.stream().mapToLong(LogRecords::sizeOf).sum();
    } else if (value instanceof Map<?, ?> map) {
      content = sizeOf(map.keySet()) + sizeOf(map.values());
    } else if (value instanceof CharSequence text) {
      content = OBJECT_BYTES + (text instanceof Utf8 bytes ? bytes.getByteLength() : text.length());
    } else if (value instanceof ByteBuffer bytes) {
      content = OBJECT_BYTES + bytes.capacity();
    }
    return OBJECT_BYTES + content;
  }
}
