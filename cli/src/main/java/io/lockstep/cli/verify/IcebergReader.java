package io.lockstep.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import com.google.common.io.ByteStreams;
import io.lockstep.core.LockstepException;
import io.lockstep.core.parquet.ColumnStats;
import io.lockstep.core.parquet.Footer;
import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.RowReader;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.schema.Partition;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reads a view with Iceberg's own metadata parser and scan planning. */
final class IcebergReader implements ViewReader {
  private static final Columns POSITIONS = Columns.inherit(DeleteSchemaUtil.pathPosSchema(), 0);

  private final ViewContext context;
  private final BaseTable table;
  private final IdMatching matching;

  IcebergReader(ViewContext context) throws IOException {
    this.context = context;
    this.table =
        new BaseTable(
            new StaticTableOperations(
                newestMetadata(context), new ReadOnlyFiles(context.storage())),
            context.root());
    this.matching =
        new IdMatching(
            table.schema(), table.properties().get(TableProperties.DEFAULT_NAME_MAPPING));
  }

  /** Where the hint leads. Some readers look no further, so an old one shows as old rows. */
  private static String newestMetadata(ViewContext context) throws IOException {
    String folder = context.root() + "/metadata/";
    return folder
        + "v"
        + new String(context.storage().read(folder + "version-hint.text"), UTF_8).strip()
        + ".metadata.json";
  }

  @Override
  public Schema schema() {
    return table.schema();
  }

  @Override
  public boolean supports(Partition.Transform transform) {
    return true;
  }

  @Override
  public List<Partition> partitions() {
    return table.spec().fields().stream()
        .map(
            field ->
                new Partition(
                    schema().findColumnName(field.sourceId()),
                    Partition.Transform.valueOf(
                        field.transform().toString().toUpperCase(Locale.ROOT))))
        .toList();
  }

  @Override
  public void scan(Tasks.Action<Listed> files) throws IOException {
    try (CloseableIterable<FileScanTask> tasks = table.newScan().includeColumnStats().planFiles()) {
      for (FileScanTask task : tasks) {
        DataFile file = task.file();
        List<DeleteFile> deletes = task.deletes();
        files.accept(
            new Listed(
                file.location(),
                file.fileSizeInBytes(),
                file.recordCount(),
                partitionOf(file),
                () -> statsOf(file),
                () -> deleted(file, deletes)));
      }
    }
  }

  @Override
  public Matching matching(Footer footer) {
    return matching.of(footer);
  }

  private static List<@Nullable Object> partitionOf(DataFile file) {
    return IntStream.range(0, file.partition().size())
        .mapToObj(i -> file.partition().get(i, Object.class))
        .map(value -> value instanceof CharSequence text ? text.toString() : value)
        .toList();
  }

  private List<ColumnStats> statsOf(DataFile file) {
    Map<Integer, Long> nulls = requireNonNullElse(file.nullValueCounts(), Map.of());
    Map<Integer, ByteBuffer> lower = requireNonNullElse(file.lowerBounds(), Map.of());
    Map<Integer, ByteBuffer> upper = requireNonNullElse(file.upperBounds(), Map.of());
    List<ColumnStats> stats = new ArrayList<>();
    for (int id : Sets.union(nulls.keySet(), lower.keySet())) {
      Type type = schema().findType(id);
      if (type != null) {
        stats.add(
            new ColumnStats(
                id,
                nulls.get(id),
                Conversions.fromByteBuffer(type, lower.get(id)),
                Conversions.fromByteBuffer(type, upper.get(id))));
      }
    }
    return stats;
  }

  private RoaringBitmap deleted(DataFile file, List<DeleteFile> deletes) throws IOException {
    RoaringBitmap positions = new RoaringBitmap();
    for (DeleteFile delete : deletes) {
      if (delete.content() != FileContent.POSITION_DELETES) {
        throw new LockstepException(
            delete.location() + " holds equality deletes, which Lockstep never writes.");
      } else if (delete.format() == FileFormat.PUFFIN) {
        readVector(delete).forEach(position -> positions.add(Math.toIntExact(position)));
      } else {
        readPositions(delete, file.location(), positions);
      }
    }
    return positions;
  }

  private PositionDeleteIndex readVector(DeleteFile delete) throws IOException {
    try (SeekableInputStream in = context.storage().open(delete.location())) {
      byte[] vector = new byte[Math.toIntExact(delete.contentSizeInBytes())];
      in.seek(delete.contentOffset());
      ByteStreams.readFully(in, vector);
      return PositionDeleteIndex.deserialize(vector, delete);
    }
  }

  private void readPositions(DeleteFile delete, String dataPath, RoaringBitmap positions)
      throws IOException {
    try (RowReader rows =
        RowReader.open(
            context.environment(),
            RowReader.Range.whole(delete.location(), delete.fileSizeInBytes()),
            null,
            POSITIONS,
            column -> true)) {
      for (Row row = rows.next(); row != null; row = rows.next()) {
        if (dataPath.equals(row.get(0))) {
          positions.add(Math.toIntExact(requireNonNull(row.get(1, Long.class))));
        }
      }
    }
  }
}
