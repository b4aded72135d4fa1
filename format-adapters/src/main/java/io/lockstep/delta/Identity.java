package io.lockstep.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.lockstep.core.Json;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.view.ViewState;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;

/**
 * What a Delta view's protocol and metadata hold besides its model.
 *
 * @param features the table features; once taken on, they stay
 * @param skippingColumns the IDs of the columns whose statistics readers are told to use
 * @param configuration the properties that do not follow from the model or the settings
 */
record Identity(
    String id,
    String name,
    long createdMillis,
    SortedSet<String> features,
    Map<String, String> configuration,
    List<Integer> skippingColumns) {
  /** No other writer knows it, so all refuse to commit to the table or to vacuum it. */
  static final String GUARD = "lockstepReadOnlyView";

  static final String DELETION_VECTORS = "deletionVectors";
  static final String V2_CHECKPOINT = "v2Checkpoint";
  static final String MARK = "lockstep.format";

  private static final String FILE_RETENTION = "delta.deletedFileRetentionDuration";
  private static final String COMMIT_TIMES = "inCommitTimestamp";
  private static final Set<String> READER_FEATURES =
      Set.of(DELETION_VECTORS, V2_CHECKPOINT, "timestampNtz", "columnMapping");
  private static final int DELTAS_OWN_RETENTION_HOURS = 168;

  /**
   * For the engines that act before they look at the features. Spark writes its files before it
   * finds that it may not commit, and a random prefix keeps them out of Hudi's partitions. Before
   * Delta 3.1, VACUUM deletes every unlisted file that is older than the retention, and refuses a
   * shorter one.
   */
  private static final Map<String, String> GUARD_PROPERTIES =
      Map.of(
          MARK,
          Integer.toString(ViewState.FORMAT),
          "delta.randomizeFilePrefixes",
          "true",
          FILE_RETENTION,
          "interval 18250 days");

  static Identity create(String name, long timeMillis) {
    return new Identity(
        UUID.randomUUID().toString(),
        name,
        timeMillis,
        new TreeSet<>(Set.of(GUARD, COMMIT_TIMES)),
        Map.of(),
        List.of());
  }

  /** Continues the table that has this metadata, from a version on. */
  static Identity inherit(JsonNode metadata, String name, long version, long timeMillis) {
    return new Identity(
        metadata.path("id").asText(),
        metadata.path("name").asText(name),
        metadata.path("createdTime").asLong(timeMillis),
        create(name, timeMillis).features,
        Map.of(
            "delta.inCommitTimestampEnablementVersion", Long.toString(version),
            "delta.inCommitTimestampEnablementTimestamp", Long.toString(timeMillis)),
        List.of());
  }

  /**
   * This identity with its guards, the features that a state's columns need, and those in {@code
   * more}.
   */
  Identity supporting(ViewState state, Set<String> more, List<Integer> skipping) {
    Settings settings = state.rememberedSettings();
    Schema schema = state.model().presented(settings);
    SortedSet<String> all = new TreeSet<>(Sets.union(features, more));
    if (DeltaSchemas.hasZonelessTimestamps(schema)) {
      all.add("timestampNtz");
    }
    if (DeltaSchemas.hasDefaults(schema)) {
      all.add("allowColumnDefaults");
    }
    if (mapsColumns(state)) {
      all.add("columnMapping");
    }
    Map<String, String> guarded = new TreeMap<>(configuration);
    guarded.putAll(GUARD_PROPERTIES);
    return new Identity(id, name, createdMillis, all, guarded, skipping);
  }

  boolean hasV2Checkpoints() {
    return features.contains(V2_CHECKPOINT);
  }

  /** The protocol and the metadata. */
  List<Action> actions(ViewState state) {
    return List.of(
        new Action(Action.PROTOCOL, protocol()), new Action(Action.METADATA, metadata(state)));
  }

  Identity unguarded() {
    return new Identity(
        id,
        name,
        createdMillis,
        new TreeSet<>(Sets.difference(features, Set.of(GUARD))),
        Maps.filterKeys(configuration, key -> !GUARD_PROPERTIES.containsKey(key)),
        skippingColumns);
  }

  private ObjectNode protocol() {
    List<String> forReaders = features.stream().filter(READER_FEATURES::contains).toList();
    ObjectNode protocol =
        Json.object()
            .put("minReaderVersion", forReaders.isEmpty() ? 1 : 3)
            .put("minWriterVersion", 7);
    if (!forReaders.isEmpty()) {
      forReaders.forEach(protocol.putArray("readerFeatures")::add);
    }
    features.forEach(protocol.putArray("writerFeatures")::add);
    return protocol;
  }

  private ObjectNode metadata(ViewState state) {
    Settings settings = state.rememberedSettings();
    Schema schema = state.model().presented(settings);
    Columns columns = state.model().columns();
    ObjectNode metadata =
        Json.object().put("id", id).put("name", name).put("createdTime", createdMillis);
    metadata.putObject("format").put("provider", "parquet").putObject("options");
    metadata.put(
        "schemaString", DeltaSchemas.toJson(schema, mapsColumns(state) ? columns.schema() : null));
    state.model().identityColumns(schema).forEach(metadata.putArray("partitionColumns")::add);
    ObjectNode properties =
        metadata.putObject("configuration").put("delta.enableInCommitTimestamps", "true");

    if (features.contains(DELETION_VECTORS)) {
      properties.put("delta.enableDeletionVectors", "true");
    }
    if (hasV2Checkpoints()) {
      properties.put("delta.checkpointPolicy", "v2");
    }
    if (mapsColumns(state)) {
      properties
          .put("delta.columnMapping.mode", "name")
          .put("delta.columnMapping.maxColumnId", Integer.toString(columns.lastId()));
    }
    String withStats = new FileStats(state.model(), settings, skippingColumns).columnList();
    if (!withStats.isEmpty()) {
      properties.put("delta.dataSkippingStatsColumns", withStats);
    }
    int hours = settings.get(Setting.RETENTION_HOURS);
    if (hours > DELTAS_OWN_RETENTION_HOURS) {
      // Readers refuse to travel further back than these allow.
      properties.put("delta.logRetentionDuration", "interval " + hours + " hours");
      properties.put(FILE_RETENTION, "interval " + hours + " hours");
    }

    new TreeMap<>(configuration).forEach(properties::put);
    return metadata;
  }

  /** Lower-cased names need column mapping only if some name really differs from the files'. */
  private static boolean mapsColumns(ViewState state) {
    return state.rememberedSettings().get(Setting.LOWERCASE_COLUMNS)
        && TypeUtil.indexById(state.model().columns().schema().asStruct()).values().stream()
            .anyMatch(field -> !field.name().equals(field.name().toLowerCase(Locale.ROOT)));
  }
}
