package io.lockstep.core.describe;

import io.lockstep.core.LockstepException;
import io.lockstep.core.parquet.ColumnStats;
import io.lockstep.core.parquet.FileLayout;
import io.lockstep.core.parquet.Footer;
import io.lockstep.core.parquet.Quirk;
import io.lockstep.core.schema.FileName;
import io.lockstep.core.schema.Partition;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.SourceGroup;
import io.lockstep.core.view.ViewFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * What a footer says of a file, for every target.
 *
 * @param file with the source's path and role, until a stand-in's are put in
 */
public record Description(ViewFile file, Set<Quirk> quirks, List<FileName> names)
    implements Serializable {
  /** Iceberg's own default, which keeps a manifest entry small however wide the table is. */
  private static final int MOST_COLUMNS_WITH_STATS = 100;

  static Description of(
      Footer footer, @Nullable Schema writtenAs, SourceGroup group, TableModel model) {
    FileLayout layout = footer.layout(writtenAs, model.columns());
    Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
    quirks.addAll(layout.quirks());
    Map<Integer, ColumnStats> stats = new LinkedHashMap<>();
    footer.stats(layout).forEach(column -> stats.put(column.id(), column));
    long rows = footer.rows();
    FolderValues folder = new FolderValues(group, model);
    List<@Nullable Object> values = new ArrayList<>();
    for (Partition partition : rows == 0 ? List.<Partition>of() : model.partitions()) {
      NestedField column = model.column(partition);
      ColumnStats known = stats.get(column.fieldId());
      if (folder.has(partition)) {
        values.add(folder.get(partition));
        if (known != null && contradicts(known, rows, folder.get(partition))) {
          if (isAnotherMoment(column.type(), known, folder.get(partition))) {
            throw new PartitionMismatch(partition, group.origin());
          }
          quirks.add(Quirk.PARTITION_VALUE);
          stats.remove(column.fieldId());
        }
      } else if (layout.absent().contains(column.fieldId())) {
        throw new LockstepException(
            "Cannot publish %s: it lacks the partition column `%s`, and its folder's name does not spell one value of it. Write the table with its partition columns."
                .formatted(group.origin(), column.name()));
      } else {
        values.add(soleValue(partition, column.type(), known, rows, group.origin()));
      }
    }
    Set<Integer> inFolders =
        model.partitions().stream()
            .map(partition -> model.column(partition).fieldId())
            .collect(Collectors.toSet());
    layout.absent().stream()
        .filter(id -> !inFolders.contains(id))
        .forEach(id -> stats.put(id, new ColumnStats(id, rows, null, null)));
    List<ColumnStats> kept =
        stats.values().stream()
            .filter(column -> model.columns().isWorthStats(column.id()))
            .limit(MOST_COLUMNS_WITH_STATS)
            .map(ColumnStats::shortened)
            .toList();
    ViewFile file =
        new ViewFile(
            ViewFile.Role.SOURCE, group.origin(), footer.sizeBytes(), rows, values, kept, null);
    return new Description(file, quirks, layout.names());
  }

  private static boolean contradicts(ColumnStats stats, long rows, @Nullable Object value) {
    boolean nullsDiffer = stats.nulls() != null && stats.nulls() != (value == null ? rows : 0);
    return nullsDiffer
        || (stats.min() != null
            && !(stats.min().equals(value) && Objects.equals(stats.max(), value)));
  }

  /** A folder spells a timestamp in its writer's zone, which need not be this process's. */
  private static boolean isAnotherMoment(Type type, ColumnStats stats, @Nullable Object value) {
    return type.typeId() == Type.TypeID.TIMESTAMP
        && value instanceof Long folder
        && stats.min() instanceof Long file
        && Math.abs(file - folder) >= TimeUnit.SECONDS.toMicros(1);
  }

  private static @Nullable Object soleValue(
      Partition partition, Type type, @Nullable ColumnStats stats, long rows, String path) {
    if (stats != null && stats.nulls() != null) {
      if (stats.nulls() == rows) {
        return null;
      }
      if (stats.nulls() == 0 && stats.min() != null) {
        Object value = partition.valueOf(type, stats.min());
        if (Objects.equals(value, partition.valueOf(type, stats.max())) && !"".equals(value)) {
          return value;
        }
      }
    }
    throw new PartitionMismatch(partition, path);
  }
}
