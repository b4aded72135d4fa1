package io.lockstep.hudi.source;

import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.RecordContext;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.util.OrderingValues;

/**
 * The two usual payloads as Hudi 0.14 and 0.15 read them. There, log records compete among
 * themselves by ordering value whatever the payload, and a delete always beats the base file.
 */
final class OldMerger implements HoodieRecordMerger {
  private static final long serialVersionUID = 1L;

  private final transient TouchedRows baseRows;
  private final boolean baseRowCanWin;

  OldMerger(TouchedRows baseRows, boolean baseRowCanWin) {
    this.baseRows = baseRows;
    this.baseRowCanWin = baseRowCanWin;
  }

  @Override
  public <T> BufferedRecord<T> merge(BufferedRecord<T> older, BufferedRecord<T> newer, RecordContext<T> context, TypedProperties properties) {
    boolean competes = baseRows.isCurrent(older.getRecord()) ? baseRowCanWin && !newer.isDelete() : !older.isDelete() && !newer.isCommitTimeOrderingDelete();
    boolean olderWins = competes && OrderingValues.isSameClass(older.getOrderingValue(), newer.getOrderingValue()) && PartialMerger.outranks(older, newer);
    return olderWins ? older : newer;
  }

  @Override
  public HoodieRecord.HoodieRecordType getRecordType() {
    return HoodieRecord.HoodieRecordType.AVRO;
  }

  @Override
  public String getMergingStrategy() {
    return CUSTOM_MERGE_STRATEGY_UUID;
  }
}
