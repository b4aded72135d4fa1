package io.lockstep.hudi.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.io.storage.row.HoodieRowParquetWriteSupport;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.StructType;

/**
 * {@link WriterSupport} for Spark rows, from Hudi 0.15 on. It adds only the IDs: the row writer's
 * lists have three levels, except where Hudi needs the legacy layout to read the file back.
 */
public final class RowWriteSupport extends HoodieRowParquetWriteSupport {
  private final Properties properties;

  public RowWriteSupport(
      Configuration hadoop, StructType rows, Option<BloomFilter> bloomFilter, HoodieConfig config) {
    super(hadoop, rows, bloomFilter, config);
    this.properties = config.getProps();
  }

  @Override
  public WriteContext init(Configuration hadoop) {
    WriteContext hudis = super.init(hadoop);
    String avroJson =
        properties.getProperty("hoodie.write.schema", properties.getProperty("hoodie.avro.schema"));
    if (avroJson == null) {
      return hudis;
    }
    MessageType file = hudis.getSchema();
    String columns =
        columnsOf(file, new Schema.Parser().setValidateDefaults(false).parse(avroJson));
    return new WriteContext(
        WriterSupport.withFieldIds(file, columns, properties), hudis.getExtraMetaData());
  }

  /** The write schema as the file has it, with Hudi's meta columns, which are strings. */
  private static String columnsOf(MessageType file, Schema written) {
    List<Schema.Field> fields = new ArrayList<>();
    for (Type column : file.getFields()) {
      Schema.Field field = written.getField(column.getName());
      Schema type = field == null ? Schema.create(Schema.Type.STRING) : field.schema();
      fields.add(new Schema.Field(column.getName(), type));
    }
    return Schema.createRecord(written.getName(), null, written.getNamespace(), false, fields)
        .toString();
  }
}
