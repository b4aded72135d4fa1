package io.lockstep.it.views;

import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.util.Option;

/** A user's payload that changes the stored record itself, and returns it. */
public class InPlacePayload extends OverwriteWithLatestAvroPayload {
  private static final long serialVersionUID = 1L;

  public InPlacePayload(GenericRecord record, Comparable<?> orderingValue) {
    super(record, orderingValue);
  }

  public InPlacePayload(Option<GenericRecord> record) {
    super(record);
  }

  @Override
  public Option<IndexedRecord> combineAndGetUpdateValue(IndexedRecord stored, Schema schema) {
    GenericRecord record = (GenericRecord) stored;
    record.put("version", (Integer) record.get("version") + 100);
    return Option.of(record);
  }
}
