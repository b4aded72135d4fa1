package io.lockstep.hudi.host;

import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.HoodieAvroWriteSupport;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.util.Option;
import org.apache.parquet.schema.MessageType;

/**
 * {@link WriterSupport} for Avro records, on Hudi 1.2. It runs on the writer's side of the bundle,
 * but is compiled here, where Hudi 1.2 is on the class path.
 */
public final class HoodieSchemaWriteSupport<T> extends HoodieAvroWriteSupport<T> {
  public HoodieSchemaWriteSupport(
      MessageType file,
      HoodieSchema schema,
      Option<BloomFilter> bloomFilter,
      Properties properties) {
    super(
        WriterSupport.avroSchema(file, schema.toAvroSchema(), properties),
        schema,
        bloomFilter,
        properties);
  }

  @Override
  public WriteContext init(Configuration hadoop) {
    return super.init(WriterSupport.forThreeLevelLists(hadoop));
  }
}
