package io.lockstep.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.ScanImpl;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.utils.CloseableIterator;
import io.lockstep.core.Json;
import io.lockstep.core.parquet.Footer;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.schema.Partition;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reads a view with Delta Kernel, which replays the checkpoint and the commits. */
final class DeltaReader implements ViewReader {
  private final ViewContext context;
  private final Engine engine;
  private final Snapshot snapshot;
  private final Schema schema;

  /** The columns under their names in files, statistics and partition values. */
  private final Columns physical;

  DeltaReader(ViewContext context) {
    this.context = context;
    this.engine = DefaultEngine.create(context.environment().hadoop());
    this.snapshot =
        TableManager.loadSnapshot(
                context.root().startsWith("/") ? "file:" + context.root() : context.root())
            .build(engine);
    JsonNode json = Json.read(snapshot.getMetadata().getSchemaString(), JsonNode.class);
    boolean mapsColumns =
        !snapshot
            .getTableProperties()
            .getOrDefault("delta.columnMapping.mode", "none")
            .equals("none");
    this.schema = new DeltaTypes(false).schema(json);
    this.physical = Columns.inherit(new DeltaTypes(mapsColumns).schema(json), 0);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public boolean supports(Partition.Transform transform) {
    return transform == Partition.Transform.IDENTITY;
  }

  @Override
  public List<Partition> partitions() {
    return snapshot.getPartitionColumnNames().stream()
        .map(name -> new Partition(column(name).name(), Partition.Transform.IDENTITY))
        .toList();
  }

  @Override
  public void scan(Tasks.Action<Listed> files) throws IOException {
    // Only this form of the call returns the statistics.
    try (CloseableIterator<FilteredColumnarBatch> batches =
        ((ScanImpl) snapshot.getScanBuilder().build()).getScanFiles(engine, true)) {
      while (batches.hasNext()) {
        try (CloseableIterator<Row> rows = batches.next().getRows()) {
          while (rows.hasNext()) {
            files.accept(listed(rows.next()));
          }
        }
      }
    }
  }

  @Override
  public Matching matching(Footer footer) {
    return new Matching(null, physical);
  }

  private Listed listed(Row row) {
    AddFile add = new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
    Map<String, String> texts = InternalScanFileUtils.getPartitionValues(row);
    List<@Nullable Object> partition = new ArrayList<>();
    for (String name : snapshot.getPartitionColumnNames()) {
      NestedField column = physical.schema().findField(column(name).fieldId());
      partition.add(DeltaTypes.value(column.type(), Strings.emptyToNull(texts.get(column.name()))));
    }
    String stats = add.getStatsJson().orElse("{}");
    Optional<DeletionVectorDescriptor> vector = add.getDeletionVector();
    return new Listed(
        pathOf(add),
        add.getSize(),
        add.getNumRecords().orElse(null),
        partition,
        () -> DeltaTypes.stats(physical.schema(), stats),
        () -> deleted(vector));
  }

  private NestedField column(String name) {
    return schema.asStruct().caseInsensitiveField(name);
  }

  private String pathOf(AddFile add) {
    URI uri = URI.create(add.getPath());
    if (!uri.isAbsolute()) {
      return uri.getPath().startsWith("/") ? uri.getPath() : context.root() + "/" + uri.getPath();
    }
    return uri.getScheme().equals("file")
        ? uri.getPath()
        : uri.getScheme() + ":" + uri.getSchemeSpecificPart();
  }

  private RoaringBitmap deleted(Optional<DeletionVectorDescriptor> vector) {
    RoaringBitmap positions = new RoaringBitmap();
    if (vector.isPresent()) {
      for (long position :
          DeletionVectorUtils.loadNewDvAndBitmap(engine, snapshot.getPath(), vector.get())
              ._2
              .toArray()) {
        positions.add(Math.toIntExact(position));
      }
    }
    return positions;
  }
}
