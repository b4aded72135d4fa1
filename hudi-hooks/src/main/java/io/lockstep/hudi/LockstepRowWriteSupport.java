package io.lockstep.hudi;

import io.lockstep.hudi.host.WriterSupport;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.io.storage.row.HoodieRowParquetWriteSupport;
import org.apache.spark.sql.types.StructType;

/**
 * {@link WriterSupport} for Spark rows, from Hudi 0.15 on. It adds only the IDs: the row writer's
 * lists have three levels, except where Hudi needs the legacy layout to read the file back.
 *
 * <p>From Hudi 1.1 on, a bulk insert builds its config from the write options, out of the init
 * callback's reach, so users name this class there themselves.
 */
public final class LockstepRowWriteSupport extends HoodieRowParquetWriteSupport {
  private final Properties properties;

  public LockstepRowWriteSupport(
      Configuration hadoop, StructType rows, Option<BloomFilter> bloomFilter, HoodieConfig config) {
    super(hadoop, rows, bloomFilter, config);
    this.properties = config.getProps();
  }

  @Override
  public WriteContext init(Configuration hadoop) {
    WriteContext hudis = super.init(hadoop);
    return new WriteContext(
        WriterSupport.rowSchema(hudis.getSchema(), properties, hadoop), hudis.getExtraMetaData());
  }
}
