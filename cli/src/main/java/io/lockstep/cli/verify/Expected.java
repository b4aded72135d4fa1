package io.lockstep.cli.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.lockstep.core.describe.DescribeJob;
import io.lockstep.core.describe.FolderValues;
import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.RowReader;
import io.lockstep.core.run.Environment;
import io.lockstep.core.schema.Partition;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.Amendments;
import io.lockstep.core.source.SourceGroup;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.sync.SyncRequest;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** What the source's own snapshot holds, in the shape of a view. */
final class Expected {
  private final ViewContext context;
  private final TableModel model;
  private final Schema presented;
  private final boolean withAmendments;
  private final boolean rows;
  private final int[] presentedPositions;
  private final Map<String, BaseFile> baseFiles = new ConcurrentHashMap<>();
  private final Map<List<@Nullable Object>, Tally> partitions = new ConcurrentHashMap<>();

  /**
   * One of the source's current files.
   *
   * @param partition a value for each of the model's partitions
   * @param liveRows those that no amendment supersedes
   */
  record BaseFile(List<@Nullable Object> partition, long liveRows) {}

  Expected(
      ViewContext context,
      TableModel model,
      Schema presented,
      boolean withAmendments,
      boolean rows) {
    this.context = context;
    this.model = model;
    this.presented = presented;
    this.withAmendments = withAmendments;
    this.rows = rows;
    this.presentedPositions =
        presented.columns().stream().mapToInt(column -> positionOf(column.fieldId())).toArray();
  }

  TableModel model() {
    return model;
  }

  Schema presented() {
    return presented;
  }

  /** By the path that views know them under. */
  Map<String, BaseFile> baseFiles() {
    return baseFiles;
  }

  Map<List<@Nullable Object>, Tally> partitions() {
    return partitions;
  }

  void read(List<SourceGroup> groups, SyncRequest.Progress progress) throws IOException {
    boolean heavy =
        rows || (withAmendments && groups.stream().anyMatch(group -> group.amendments() != null));
    new Sweep(context.tasks(), heavy, groups.size(), progress).over(groups, this::read);
  }

  private void read(SourceGroup group) throws IOException {
    Environment environment = context.environment();
    FolderValues folder = new FolderValues(group, model);
    String path = context.sourcePath() + "/" + group.origin();
    ViewFile file =
        group.base() == null
            ? null
            : new DescribeJob(context.sourcePath(), group, model).run(environment).file();
    Amendments.BaseRows base =
        file == null
            ? null
            : wanted ->
                RowReader.open(
                    environment,
                    RowReader.Range.whole(path, file.sizeBytes()),
                    requireNonNull(group.base()).writtenAs(),
                    model.columns(),
                    wanted);

    RoaringBitmap deleted = new RoaringBitmap();
    Amendments amendments = group.amendments();
    if (amendments != null && withAmendments) {
      deleted =
          amendments.merge(environment, model.columns(), base, row -> add(folder.applyTo(row)));
    }
    if (file != null && file.rows() > 0) {
      long liveRows = file.rows() - deleted.getLongCardinality();
      baseFiles.put(Storages.published(path), new BaseFile(file.partition(), liveRows));
      Tally tally =
          rows
              ? Tally.of(
                  requireNonNull(base).open(column -> true),
                  deleted,
                  folder::applyTo,
                  presentedPositions)
              : Tally.counted(liveRows);
      partitions.merge(file.partition(), tally, Tally::plus);
    }
  }

  private void add(Row row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Partition partition : model.partitions()) {
      NestedField column = model.column(partition);
      values.add(partition.valueOf(column.type(), row.get(positionOf(column.fieldId()))));
    }
    partitions.merge(
        values, rows ? Tally.of(row, presentedPositions) : Tally.counted(1), Tally::plus);
  }

  private int positionOf(int fieldId) {
    return Lists.transform(model.columns().schema().columns(), NestedField::fieldId)
        .indexOf(fieldId);
  }
}
