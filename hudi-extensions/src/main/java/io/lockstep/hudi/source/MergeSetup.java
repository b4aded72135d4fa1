package io.lockstep.hudi.source;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import io.lockstep.core.run.Environment;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.hudi.common.config.HoodieMemoryConfig;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.HoodieLogFileReader;
import org.apache.hudi.common.table.log.block.HoodieDataBlock;
import org.apache.hudi.common.table.timeline.HoodieActiveTimeline;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.hudi.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * What the merges of one commit share. It travels to executors, and is opened once in each task.
 */
final class MergeSetup implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Past this share of the heap, or the writer's own limit, a slice's changes spill to disk. */
  private static final int HEAP_SHARES = 16;

  static final int LOG_BUFFER_BYTES = 64 * 1024;

  private static final String OPERATION = HoodieRecord.OPERATION_METADATA_FIELD;

  private final String basePath;
  private final int tableVersion;
  private final TableSchema schema;
  private final WriterProperties writer;
  private final TreeSet<String> held = new TreeSet<>();
  private final boolean oldMerging;
  private transient @Nullable Opened opened;

  /** Hudi's own objects for the table. */
  record Opened(
      HoodieTableMetaClient client, HoodieSchema schema, Option<InternalSchema> internalSchema) {

    private Opened withOperation() {
      List<String> fields = new ArrayList<>(AvroSchemas.names(schema.toAvroSchema()));
      if (!fields.contains(OPERATION)) {
        fields.add(AvroSchemas.META_COLUMNS.size(), OPERATION);
      }
      return new Opened(
          client,
          HoodieSchema.fromAvroSchema(AvroSchemas.withFields(schema.toAvroSchema(), fields)),
          internalSchema);
    }
  }

  MergeSetup(HudiTable table, TableSchema schema, List<HudiInstant> held, boolean oldMerging) {
    this.basePath = table.config().basePath();
    this.tableVersion = table.config().version();
    this.schema = schema;
    this.writer = table.writer();
    this.oldMerging = oldMerging;
    held.forEach(write -> this.held.add(write.time()));
  }

  StoragePath path(DataFile file) {
    return new StoragePath(HudiClients.withScheme(basePath) + "/" + file.path());
  }

  String folderOf(DataFile file) {
    return file.partition().isEmpty() ? basePath : basePath + "/" + file.partition();
  }

  String newestCommit() {
    return held.last();
  }

  boolean mergesTheOldWay() {
    return oldMerging;
  }

  /** Before table version 8 a log file also holds blocks of commits that do not count yet. */
  String commitsInLogs() {
    return tableVersion < 8 ? held.toString() : "";
  }

  TypedProperties properties() {
    TypedProperties properties = new TypedProperties();
    properties.putAll(writer.values());
    String limit = HoodieMemoryConfig.MAX_MEMORY_FOR_MERGE.key();
    long share = Runtime.getRuntime().maxMemory() / HEAP_SHARES;
    long asked = requireNonNullElse(Longs.tryParse(writer.get(limit)), share);
    properties.setProperty(limit, Long.toString(Math.min(share, asked)));
    return properties;
  }

  /**
   * The table as a slice with these logs needs it. Flink's changelog mode adds a column that marks
   * deletes.
   */
  Opened open(Environment environment, List<HoodieLogFile> logs) throws IOException {
    Opened plain = open(environment);
    for (HoodieLogFile log :
        logs.stream().sorted(HoodieLogFile.getReverseLogFileComparator()).toList()) {
      try (HoodieLogFileReader blocks =
          new HoodieLogFileReader(plain.client.getStorage(), log, null, LOG_BUFFER_BYTES)) {
        while (blocks.hasNext()) {
          if (blocks.next() instanceof HoodieDataBlock data) {
            return data.getSchema().getField(OPERATION).isPresent() ? plain.withOperation() : plain;
          }
        }
      }
    }
    return plain;
  }

  private synchronized Opened open(Environment environment) {
    if (opened == null) {
      HoodieTableMetaClient client = HudiClients.open(environment, basePath);
      if (tableVersion < 8) {
        HoodieActiveTimeline timeline = client.getActiveTimeline();
        timeline.setInstants(
            timeline
                .getInstantsAsStream()
                .map(instant -> asHeld(client, instant))
                .collect(Collectors.toList()));
      }
      Option<InternalSchema> internal =
          schema.internal().isEmpty() ? Option.empty() : SerDeHelper.fromJson(schema.internal());
      opened = new Opened(client, readerSchema(client), internal);
    }
    return opened;
  }

  /** The columns that log files hold. */
  private HoodieSchema readerSchema(HoodieTableMetaClient client) {
    org.apache.avro.Schema complete = schema.complete();
    List<String> fields = new ArrayList<>(AvroSchemas.names(complete));
    fields.removeIf(
        name ->
            schema.folderColumns().contains(name)
                && !client.getTableConfig().getOrderingFields().contains(name));
    return HoodieSchema.fromAvroSchema(AvroSchemas.withFields(complete, fields));
  }

  private HoodieInstant asHeld(HoodieTableMetaClient client, HoodieInstant instant) {
    boolean tooNew =
        instant.isCompleted()
            && instant.getAction().endsWith("commit")
            && !held.contains(instant.requestedTime());
    return tooNew
        ? client.createNewInstant(
            HoodieInstant.State.INFLIGHT, instant.getAction(), instant.requestedTime())
        : instant;
  }
}
