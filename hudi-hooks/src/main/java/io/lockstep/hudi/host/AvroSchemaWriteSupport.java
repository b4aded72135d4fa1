package io.lockstep.hudi.host;

import java.util.Properties;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.HoodieAvroWriteSupport;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.util.Option;
import org.apache.parquet.schema.MessageType;

/** {@link WriterSupport} for Avro records, on Hudi 0.14 to 1.1. */
public final class AvroSchemaWriteSupport<T> extends HoodieAvroWriteSupport<T> {
  public AvroSchemaWriteSupport(
      MessageType file, Schema schema, Option<BloomFilter> bloomFilter, Properties properties) {
    super(WriterSupport.avroSchema(file, schema, properties), schema, bloomFilter, properties);
  }

  @Override
  public WriteContext init(Configuration hadoop) {
    return super.init(WriterSupport.forThreeLevelLists(hadoop));
  }
}
