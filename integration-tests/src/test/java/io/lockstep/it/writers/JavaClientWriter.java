package io.lockstep.it.writers;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** The writer of {@link JavaClientIT}. Its arguments are the base path and one KEY=VALUE each. */
public final class JavaClientWriter {
  private static final Schema TRIP =
      SchemaBuilder.record("trip").fields().requiredInt("id").requiredString("city").endRecord();

  private JavaClientWriter() {}

  public static void main(String[] arguments) throws IOException {
    HadoopStorageConfiguration hadoop = new HadoopStorageConfiguration(new Configuration());
    HoodieTableMetaClient.newTableBuilder()
        .setTableType(HoodieTableType.COPY_ON_WRITE)
        .setTableName("trips")
        .setRecordKeyFields("id")
        .initTable(hadoop, arguments[0]);
    HoodieWriteConfig.Builder config =
        HoodieWriteConfig.newBuilder()
            .withEngineType(EngineType.JAVA)
            .withPath(arguments[0])
            .forTable("trips")
            .withSchema(TRIP.toString())
            .withEmbeddedTimelineServerEnabled(false);
    for (String setting : List.of(arguments).subList(1, arguments.length)) {
      config.withProps(Map.of(setting.split("=")[0], setting.split("=")[1]));
    }
    try (HoodieJavaWriteClient<Object> client =
        new HoodieJavaWriteClient<>(new HoodieJavaEngineContext(hadoop), config.build())) {
      upsert(client, Map.of(1, "Oslo", 2, "Lima"));
      upsert(client, Map.of(1, "Pune"));
    }
    System.exit(0);
  }

  @SuppressWarnings("unchecked") // The client takes records of any one engine type.
  private static void upsert(HoodieJavaWriteClient<Object> client, Map<Integer, String> cities) {
    List<HoodieRecord<Object>> records = new ArrayList<>();
    cities.forEach(
        (id, city) -> {
          GenericRecord trip =
              new GenericRecordBuilder(TRIP).set("id", id).set("city", city).build();
          HoodieRecord<?> record =
              new HoodieAvroIndexedRecord(new HoodieKey(id.toString(), ""), trip);
          records.add((HoodieRecord<Object>) record);
        });
    String instant = client.startCommit();
    client.commit(instant, client.upsert(records, instant));
  }
}
