package io.lockstep.hudi.source;

import static java.util.Objects.requireNonNull;

import io.lockstep.core.source.SourceGroup;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Describes slices in the terms of the core. */
final class Groups {
  private final Partitioning partitioning;
  private final NavigableMap<String, Schema> schemaHistory;
  private final @Nullable MergeSetup merging;

  /**
   * Whether Hudi takes partition columns from the folders' names. 0.14 and 0.15 take them from the
   * files of a merge-on-read table, and of one that has schema-on-read.
   */
  private final boolean readsFolders;

  private final Map<String, Map<String, String>> folderValues = new ConcurrentHashMap<>();

  /** Prepares for some slices, as they are after the writes in {@code held}. */
  Groups(
      HudiTable table,
      Partitioning partitioning,
      List<HudiInstant> held,
      List<Slice> slices,
      boolean oldLine)
      throws IOException {
    this.partitioning = partitioning;
    TableSchema schema = TableSchema.after(table, held).orElse(null);
    String oldest =
        slices.stream()
            .map(slice -> slice.origin().instant())
            .min(Comparator.naturalOrder())
            .orElse(null);
    this.schemaHistory =
        schema == null || oldest == null
            ? new TreeMap<>()
            : SchemaHistory.since(table, schema.internal(), oldest);
    boolean hasLogs = slices.stream().anyMatch(slice -> !slice.logs().isEmpty());
    this.merging = schema != null && hasLogs ? new MergeSetup(table, schema, held, oldLine) : null;
    boolean readsFiles = table.config().isMergeOnRead() || !schemaHistory.isEmpty();
    this.readsFolders = !(oldLine && readsFiles) || table.config().dropsPartitionColumns();
  }

  SourceGroup of(Slice slice) {
    DataFile origin = slice.origin();
    return new SourceGroup(
        origin.key(),
        origin.path(),
        slice.base() == null
            ? null
            : new SourceGroup.BaseFile(origin.sizeBytes(), writtenAs(origin.instant())),
        slice.logs().isEmpty()
            ? null
            : new LogFiles(requireNonNull(merging), slice.base(), slice.logs()),
        readsFolders
            ? folderValues.computeIfAbsent(origin.partition(), partitioning::values)
            : Map.of());
  }

  private @Nullable Schema writtenAs(String instant) {
    return schemaHistory.isEmpty() ? null : SchemaHistory.at(schemaHistory, instant);
  }
}
