package io.lockstep.hudi.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import io.lockstep.core.LockstepException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.parquet.Row;
import io.lockstep.core.run.Environment;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.source.Amendments;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.exception.HoodieException;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A slice's log files, merged with its base file by Hudi's own reader. */
record LogFiles(MergeSetup setup, @Nullable DataFile base, List<DataFile> logs)
    implements Amendments {
  @Override
  public String revision() {
    return Hashing.farmHashFingerprint64()
        .hashString(
            logs.stream().map(log -> log.name() + log.sizeBytes()).collect(Collectors.joining())
                + setup.commitsInLogs(),
            UTF_8)
        .toString();
  }

  @Override
  public long sizeBytes() {
    return logs.stream().mapToLong(DataFile::sizeBytes).sum();
  }

  @Override
  public RoaringBitmap merge(
      Environment environment,
      Columns columns,
      @Nullable BaseRows baseRows,
      Tasks.Action<Row> added)
      throws IOException {
    try {
      return mergeOrThrow(environment, columns, baseRows, added);
    } catch (HoodieException
        | UncheckedIOException
        | IllegalArgumentException
        | UnsupportedOperationException
        | LinkageError e) {
      HudiClients.throwOwnCause(e);
      throw new LockstepException(
          ("Cannot merge %s with its slice: %s. If the table has its own payload or merger, put a class that works on Avro records with Hudi 1.2 on the class path;"
                  + " or list this format under %s.")
              .formatted(
                  logs.get(0).path(), Throwables.getRootCause(e), Setting.READ_OPTIMIZED.key()),
          e);
    }
  }

  private RoaringBitmap mergeOrThrow(
      Environment environment,
      Columns columns,
      @Nullable BaseRows baseRows,
      Tasks.Action<Row> added)
      throws IOException {
    List<HoodieLogFile> files =
        logs.stream().map(log -> new HoodieLogFile(setup.path(log), log.sizeBytes())).toList();
    MergeSetup.Opened table = setup.open(environment, files);
    MergeContext context =
        new MergeContext(environment, setup.folderOf(logs.get(0)), table, setup, columns, baseRows);
    NestedField wholeRow = NestedField.optional(Columns.ROOT, "row", columns.schema().asStruct());
    IdentityHashMap<org.apache.avro.Schema, Function<@Nullable Object, @Nullable Object>>
        converters = new IdentityHashMap<>();
    try (HoodieFileGroupReader<IndexedRecord> reader =
            HoodieFileGroupReader.<IndexedRecord>newBuilder()
                .withReaderContext(context)
                .withRecordBufferLoader(context.bufferLoader())
                .withHoodieTableMetaClient(table.client())
                .withLatestCommitTime(setup.newestCommit())
                .withPartitionPath(logs.get(0).partition())
                .withBaseFileOption(
                    Option.ofNullable(base)
                        .map(file -> new HoodieBaseFile(setup.path(file).toString())))
                .withLogFiles(files.stream())
                .withDataSchema(table.schema())
                .withRequestedSchema(table.schema())
                .withInternalSchema(table.internalSchema())
                .withProps(setup.properties())
                .build();
        ClosableIterator<IndexedRecord> merged = reader.getClosableIterator()) {
      while (merged.hasNext()) {
        IndexedRecord record = merged.next();
        if (!context.touched().keepIfUnchanged(record)) {
          Object row =
              converters
                  .computeIfAbsent(
                      record.getSchema(), schema -> AvroValues.toView(schema, wholeRow))
                  .apply(record);
          added.accept((Row) requireNonNull(row));
        }
      }
    }
    return context.touched().superseded();
  }
}
