package io.lockstep.it.views;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Spark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.client.common.HoodieSparkEngineContext;
import org.apache.hudi.common.model.HoodieAvroRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieOperation;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Writes Avro records with Hudi's write client, for the types that Spark's schemas cannot express.
 */
final class AvroWriter {
  private final HudiTable table;
  private final JavaSparkContext spark = new JavaSparkContext(Spark.writer().sparkContext());
  private final HoodieSparkEngineContext engine = new HoodieSparkEngineContext(spark);

  AvroWriter(HudiTable table, String tableType) throws IOException {
    this.table = table;
    HoodieTableMetaClient.newTableBuilder()
        .setTableType(tableType)
        .setTableName("t")
        .setRecordKeyFields("id")
        .initTable(engine.getStorageConf(), table.basePath());
  }

  /**
   * Upserts records given in Avro's JSON encoding.
   *
   * @param fields the record's fields besides an int {@code id}, as JSON with single quotes
   */
  void upsert(String fields, String... records) throws IOException {
    write(null, fields, records);
  }

  /** Logs records as rows that mark their own deletion, as Flink does in changelog mode. */
  void retract(String fields, String... records) throws IOException {
    write(HoodieOperation.DELETE, fields, records);
  }

  private void write(HoodieOperation operation, String fields, String... records)
      throws IOException {
    String json =
        "{'type': 'record', 'name': 'r', 'fields': [{'name': 'id', 'type': 'int'}, %s]}"
            .formatted(fields)
            .replace('\'', '"');
    Schema schema = new Schema.Parser().parse(json);
    List<HoodieRecord<OverwriteWithLatestAvroPayload>> batch = new ArrayList<>();
    for (String record : records) {
      GenericRecord avro =
          new GenericDatumReader<GenericRecord>(schema)
              .read(null, DecoderFactory.get().jsonDecoder(schema, record.replace('\'', '"')));
      batch.add(
          new HoodieAvroRecord<>(
              new HoodieKey(avro.get("id").toString(), ""),
              new OverwriteWithLatestAvroPayload(avro, 0),
              operation));
    }
    HoodieWriteConfig config =
        HoodieWriteConfig.newBuilder()
            .withPath(table.basePath())
            .withSchema(json)
            .withProps(table.options())
            .withAllowOperationMetadataField(operation != null)
            .build();
    try (SparkRDDWriteClient<OverwriteWithLatestAvroPayload> client =
        new SparkRDDWriteClient<>(engine, config)) {
      String instant = client.startCommit();
      assertThat(client.commit(instant, client.upsert(spark.parallelize(batch, 1), instant)))
          .isTrue();
    }
  }
}
