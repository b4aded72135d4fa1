package io.lockstep.hudi.source;

import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.RecordContext;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordMerger;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.BufferedRecords;

/**
 * Merges the partial records that MERGE INTO logs. Hudi has such a merger for Spark's rows only.
 */
final class PartialMerger implements HoodieRecordMerger {
  private static final long serialVersionUID = 1L;

  private final boolean byEventTime;
  private final HashMap<List<Schema>, HoodieSchema> unions = new HashMap<>();

  PartialMerger(boolean byEventTime) {
    this.byEventTime = byEventTime;
  }

  /** Whether the first record's ordering value is greater than the second's. */
  @SuppressWarnings("unchecked")
  static boolean outranks(BufferedRecord<?> first, BufferedRecord<?> second) {
    return first.getOrderingValue().compareTo(second.getOrderingValue()) > 0;
  }

  @Override
  public <T> BufferedRecord<T> merge(
      BufferedRecord<T> older,
      BufferedRecord<T> newer,
      RecordContext<T> context,
      TypedProperties properties) {
    return olderWins(older, newer) ? older : newer;
  }

  /** The winner's fields, and the loser's where the winner has none. */
  @Override
  public <T> BufferedRecord<T> partialMerge(
      BufferedRecord<T> older,
      BufferedRecord<T> newer,
      HoodieSchema readerSchema,
      RecordContext<T> context,
      TypedProperties properties) {
    BufferedRecord<T> winner = olderWins(older, newer) ? older : newer;
    if (older.isDelete() || newer.isDelete()) {
      return winner;
    }
    GenericRecord top = (GenericRecord) winner.getRecord();
    GenericRecord under = (GenericRecord) (olderWins(older, newer) ? newer : older).getRecord();
    HoodieSchema union =
        unions.computeIfAbsent(
            List.of(top.getSchema(), under.getSchema()),
            pair -> union(readerSchema.toAvroSchema(), pair));
    GenericRecord merged = new GenericData.Record(union.toAvroSchema());
    for (Schema.Field field : merged.getSchema().getFields()) {
      merged.put(field.pos(), (top.hasField(field.name()) ? top : under).get(field.name()));
    }
    return BufferedRecords.fromEngineRecord(
        context.convertAvroRecord(merged),
        union,
        context,
        winner.getOrderingValue(),
        winner.getRecordKey(),
        false);
  }

  @Override
  public HoodieRecord.HoodieRecordType getRecordType() {
    return HoodieRecord.HoodieRecordType.AVRO;
  }

  @Override
  public String getMergingStrategy() {
    return byEventTime
        ? EVENT_TIME_BASED_MERGE_STRATEGY_UUID
        : COMMIT_TIME_BASED_MERGE_STRATEGY_UUID;
  }

  private <T> boolean olderWins(BufferedRecord<T> older, BufferedRecord<T> newer) {
    return byEventTime
        && !HoodieRecordMerger.isCommitTimeOrderingDelete(older, newer)
        && outranks(older, newer);
  }

  private static HoodieSchema union(Schema reader, List<Schema> winnerThenLoser) {
    List<Schema.Field> fields =
        reader.getFields().stream()
            .flatMap(
                wanted ->
                    winnerThenLoser.stream()
                        .map(schema -> schema.getField(wanted.name()))
                        .filter(Objects::nonNull)
                        .limit(1))
            .map(field -> new Schema.Field(field, field.schema()))
            .toList();
    return HoodieSchema.fromAvroSchema(
        Schema.createRecord(reader.getName(), null, reader.getNamespace(), false, fields));
  }
}
