package io.lockstep.hudi.source;

import java.io.IOException;
import java.util.Map;
import org.apache.avro.util.Utf8;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.RecordContext;
import org.apache.hudi.common.model.DefaultHoodieRecordPayload;
import org.apache.hudi.common.model.EventTimeAvroPayload;
import org.apache.hudi.common.model.HoodieAvroRecordMerger;
import org.apache.hudi.common.model.HoodiePreCombineAvroRecordMerger;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.util.OrderingValues;

/**
 * Merges as Hudi 0.14 and 0.15 read. There, log records compete among themselves through the
 * payload's {@code preCombine}, only their winner meets the base row, and a delete always beats
 * that.
 */
final class OldMerger implements HoodieRecordMerger {
  private static final long serialVersionUID = 1L;

  /** The payloads that only choose between rows, and whether a base row can win under each. */
  private static final Map<String, Boolean> CHOOSING =
      Map.of(
          OverwriteWithLatestAvroPayload.class.getName(),
          false,
          DefaultHoodieRecordPayload.class.getName(),
          true,
          EventTimeAvroPayload.class.getName(),
          true);

  private final transient TouchedRows baseRows;
  private final String payload;

  /** Those releases find a log record's ordering value only at the top level. */
  private final boolean ranksLogRecords;

  private final HoodieRecordMerger amongLogs = new HoodiePreCombineAvroRecordMerger();
  private final HoodieRecordMerger withBase = new HoodieAvroRecordMerger();

  OldMerger(TouchedRows baseRows, HoodieTableConfig table) {
    this.baseRows = baseRows;
    this.payload = table.getPayloadClass();
    this.ranksLogRecords =
        table.getOrderingFields().stream().noneMatch(field -> field.contains("."));
  }

  static boolean onlyChooses(HoodieTableConfig table) {
    return CHOOSING.containsKey(table.getPayloadClass());
  }

  @Override
  public <T> BufferedRecord<?> merge(
      BufferedRecord<T> older,
      BufferedRecord<T> newer,
      RecordContext<T> context,
      TypedProperties properties)
      throws IOException {
    boolean fromBase = baseRows.isCurrent(older.getRecord());
    if (older.isDelete() || newer.isDelete()) {
      // They compare a delete only with a value of its own class,
      // and a record's text is not a String.
      boolean competes =
          !fromBase
              && ranksLogRecords
              && !older.isDelete()
              && !newer.isCommitTimeOrderingDelete()
              && !(older.getOrderingValue() instanceof Utf8);
      return competes && outranks(older, newer) ? older : newer;
    }
    Boolean baseCanWin = CHOOSING.get(payload);
    if (baseCanWin != null) {
      return (fromBase ? baseCanWin : ranksLogRecords) && outranks(older, newer) ? older : newer;
    }
    properties.setProperty(HoodieAvroRecordMerger.PAYLOAD_CLASS_PROP, payload);
    return (fromBase ? withBase : amongLogs).merge(older, newer, context, properties);
  }

  @Override
  public HoodieRecord.HoodieRecordType getRecordType() {
    return HoodieRecord.HoodieRecordType.AVRO;
  }

  @Override
  public String getMergingStrategy() {
    return CUSTOM_MERGE_STRATEGY_UUID;
  }

  private static boolean outranks(BufferedRecord<?> older, BufferedRecord<?> newer) {
    return OrderingValues.isSameClass(older.getOrderingValue(), newer.getOrderingValue())
        && PartialMerger.outranks(older, newer);
  }
}
