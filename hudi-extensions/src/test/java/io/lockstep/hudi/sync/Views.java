package io.lockstep.hudi.sync;

import io.delta.kernel.Snapshot;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.utils.CloseableIterator;
import io.lockstep.testing.SyntheticTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;

/**
 * A synthetic table's views as independent readers see them: iceberg-core and Delta Kernel plan the
 * scans, and Parquet reads the files. Rows are sorted, and spelled as the synthetic table does.
 */
record Views(String root, Configuration hadoop) {
  Table iceberg() {
    return new HadoopTables(hadoop).load(root);
  }

  /** The listed snapshots, oldest first. */
  List<org.apache.iceberg.Snapshot> snapshots() {
    return StreamSupport.stream(iceberg().snapshots().spliterator(), false).toList();
  }

  /** Empty if there is no view yet. */
  Optional<List<String>> icebergRows() {
    try {
      return Optional.of(rows(iceberg().newScan()));
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }

  /** The rows of each listed snapshot, oldest first. */
  List<List<String>> icebergHistory() {
    Table table = iceberg();
    return snapshots().stream()
        .map(snapshot -> rows(table.newScan().useSnapshot(snapshot.snapshotId())))
        .toList();
  }

  List<String> rows(TableScan scan) {
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      for (FileScanTask task : tasks) {
        String partition = task.file().partition().get(0, String.class);
        rows.addAll(ParquetRows.of(new Path(task.file().location()), partition, hadoop));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows.stream().sorted().toList();
  }

  /** Empty if there is no view yet. */
  Optional<List<String>> deltaRows() {
    try {
      return Optional.of(rows(delta().getLatestSnapshot(engine())));
    } catch (TableNotFoundException e) {
      return Optional.empty();
    }
  }

  long deltaVersion() {
    return delta().getLatestSnapshot(engine()).getVersion();
  }

  List<String> deltaRowsAt(long version) {
    return rows(delta().getSnapshotAsOfVersion(engine(), version));
  }

  List<String> deltaRowsAt(Instant time) {
    return rows(delta().getSnapshotAsOfTimestamp(engine(), time.toEpochMilli()));
  }

  private List<String> rows(Snapshot snapshot) {
    List<String> rows = new ArrayList<>();
    try (CloseableIterator<FilteredColumnarBatch> batches =
        snapshot.getScanBuilder().build().getScanFiles(engine())) {
      while (batches.hasNext()) {
        for (Row file : batches.next().getRows().toInMemoryList()) {
          Path path = new Path(InternalScanFileUtils.getAddFileStatus(file).getPath());
          String partition =
              InternalScanFileUtils.getPartitionValues(file).get(SyntheticTable.PARTITION_COLUMN);
          rows.addAll(ParquetRows.of(path, partition, hadoop));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows.stream().sorted().toList();
  }

  private io.delta.kernel.Table delta() {
    return io.delta.kernel.Table.forPath(engine(), root);
  }

  private Engine engine() {
    return DefaultEngine.create(hadoop);
  }
}
