package io.lockstep.it.views;

import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.util.Option;

/** A user's payload: it adds an update's version to the stored one. */
public class SummingPayload extends OverwriteWithLatestAvroPayload {
  private static final long serialVersionUID = 1L;

  public SummingPayload(GenericRecord record, Comparable<?> orderingValue) {
    super(record, orderingValue);
  }

  public SummingPayload(Option<GenericRecord> record) {
    super(record);
  }

  @Override
  public Option<IndexedRecord> combineAndGetUpdateValue(IndexedRecord stored, Schema schema)
      throws IOException {
    GenericRecord update = (GenericRecord) getInsertValue(schema).get();
    int sum = (Integer) update.get("version") + (Integer) ((GenericRecord) stored).get("version");
    return Option.of(
        new GenericRecordBuilder((GenericData.Record) update).set("version", sum).build());
  }
}
