package io.lockstep.hudi.source;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a completed write says of itself.
 *
 * @param known false if its file is empty, so that only a listing can tell what it wrote
 * @param avroSchema empty if it has none, or one that does not count
 * @param internalSchema the schema with Hudi's field IDs; empty without schema-on-read
 */
record Commit(
    boolean known,
    boolean keepsRows,
    List<DataFile> written,
    Set<String> replacedKeys,
    String avroSchema,
    String internalSchema) {
  static final Commit UNKNOWN = new Commit(false, false, List.of(), Set.of(), "", "");

  private static final Set<String> TABLE_SERVICES = Set.of("CLUSTER", "COMPACT", "LOG_COMPACT");

  /** The fields that we read, named as in both encodings. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  record Stored(
      @Nullable Map<String, List<WriteStat>> partitionToWriteStats,
      @Nullable Map<String, List<String>> partitionToReplaceFileIds,
      @Nullable Map<String, @Nullable String> extraMetadata,
      @Nullable String operationType,
      boolean compacted) {}

  @JsonIgnoreProperties(ignoreUnknown = true)
  record WriteStat(@Nullable String path, long fileSizeInBytes) {}

  static Commit of(Stored stored) {
    List<DataFile> written = new ArrayList<>();
    for (List<WriteStat> stats : orEmpty(stored.partitionToWriteStats).values()) {
      for (WriteStat stat : stats) {
        if (stat.path != null) {
          DataFile file = DataFile.at(stat.path, stat.fileSizeInBytes);
          if (!file.isLog() && !file.name().endsWith(".parquet")) {
            throw TableConfig.notParquet(stat.path);
          }
          written.add(file);
        }
      }
    }
    Set<String> replaced = new HashSet<>();
    orEmpty(stored.partitionToReplaceFileIds)
        .forEach(
            (partition, ids) ->
                ids.forEach(id -> replaced.add(DataFile.key(DataFile.normalize(partition), id))));
    boolean service =
        stored.compacted || TABLE_SERVICES.contains(Strings.nullToEmpty(stored.operationType));
    // A table service records the schema of when it was planned, which may be out of date.
    Map<String, @Nullable String> extra = service ? Map.of() : orEmpty(stored.extraMetadata);
    String schema = Strings.nullToEmpty(extra.get("schema"));
    return new Commit(
        true,
        service,
        written,
        replaced,
        schema.startsWith("{") ? schema : "",
        Strings.nullToEmpty(extra.get("latest_schema")));
  }

  /** The keys of the groups that any of these commits replaced. */
  static Set<String> replacedBy(List<Commit> commits) {
    return commits.stream()
        .flatMap(commit -> commit.replacedKeys.stream())
        .collect(Collectors.toSet());
  }

  private static <V extends @Nullable Object> Map<String, V> orEmpty(@Nullable Map<String, V> map) {
    return map == null ? Map.of() : map;
  }
}
