package io.lockstep.cli.verify;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.FormatMethod;
import io.lockstep.core.parquet.Footer;
import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.RowReader;
import io.lockstep.core.schema.Partition;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.sync.Failure;
import io.lockstep.core.sync.SyncRequest;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Compares one view with what is expected of it. */
final class Comparison {
  private static final int MOST_DIFFERENCES_SHOWN = 20;

  /** Bounds the statistics held in memory. */
  private static final int FILES_PER_BATCH = 2_000;

  private final ViewContext context;
  private final Expected expected;
  private final ViewReader view;
  private final boolean rows;
  private final Set<String> differences = Collections.synchronizedSet(new LinkedHashSet<>());
  private final Map<List<@Nullable Object>, Tally> tallies = new ConcurrentHashMap<>();
  private final Set<String> seenPaths = ConcurrentHashMap.newKeySet();

  /** The positions, among the model's partitions, of those that the format has. */
  private final List<Integer> partitionPositions;

  Comparison(ViewContext context, Expected expected, ViewReader view, boolean rows) {
    this.context = context;
    this.expected = expected;
    this.view = view;
    this.rows = rows;
    List<Partition> all = expected.model().partitions();
    this.partitionPositions =
        IntStream.range(0, all.size())
            .filter(i -> view.supports(all.get(i).transform()))
            .boxed()
            .toList();
  }

  Verdict run(String format, String commit, SyncRequest.Progress progress) throws IOException {
    differences.addAll(Schemas.differences(expected.presented(), view.schema()));
    comparePartitioning();
    if (differences.isEmpty()) {
      compareFiles(progress);
      compareTallies();
    }
    List<String> shown =
        new ArrayList<>(differences.stream().limit(MOST_DIFFERENCES_SHOWN).toList());
    if (shown.size() < differences.size()) {
      shown.add("And " + (differences.size() - shown.size()) + " more differences.");
    }
    long rowCount = tallies.values().stream().mapToLong(Tally::rows).sum();
    return new Verdict(
        format,
        shown.isEmpty() ? Verdict.Result.SAME : Verdict.Result.DIFFERS,
        commit,
        seenPaths.size(),
        rowCount,
        shown);
  }

  private void comparePartitioning() {
    TableModel model = expected.model();
    List<Partition> wanted =
        partitionPositions.stream()
            .map(model.partitions()::get)
            .map(
                partition ->
                    new Partition(
                        expected.presented().findField(model.column(partition).fieldId()).name(),
                        partition.transform()))
            .toList();
    if (!wanted.equals(view.partitions())) {
      differences.add(
          "It is partitioned by %s, and should be by %s."
              .formatted(describe(view.partitions()), describe(wanted)));
    }
  }

  private void compareFiles(SyncRequest.Progress progress) throws IOException {
    Sweep sweep = new Sweep(context.tasks(), rows, expected.baseFiles().size(), progress);
    List<ViewReader.Listed> batch = new ArrayList<>();
    view.scan(
        file -> {
          batch.add(file);
          if (batch.size() == FILES_PER_BATCH) {
            sweep.over(batch, this::compareOrNote);
            batch.clear();
          }
        });
    sweep.over(batch, this::compareOrNote);
  }

  private void compareOrNote(ViewReader.Listed file) {
    try {
      compare(file);
    } catch (IOException | RuntimeException e) {
      differences.add(
          new Failure(file.path() + " or its deleted rows cannot be read", e).describe());
    }
  }

  private void compare(ViewReader.Listed file) throws IOException {
    String path = file.path();
    Expected.BaseFile base = expected.baseFiles().get(Storages.published(path));
    note(!seenPaths.add(Storages.published(path)), "%s is listed twice.", path);
    note(base == null && !isStandIn(path), "%s is not one of Hudi's current files.", path);
    Optional<FileInfo> stored = context.storage().stat(path);
    if (stored.isEmpty() || stored.get().sizeBytes() != file.sizeBytes()) {
      differences.add(
          stored
              .map(
                  info ->
                      "%s has %d bytes, and the view says %d."
                          .formatted(path, info.sizeBytes(), file.sizeBytes()))
              .orElse(path + " is missing."));
      return;
    }
    Footer footer = Footer.read(context.storage(), path, file.sizeBytes());
    note(
        file.rows() != null && file.rows() != footer.rows(),
        "%s has %d rows, and the view says %s.",
        path,
        footer.rows(),
        String.valueOf(file.rows()));
    RoaringBitmap deleted = file.deleted().read();
    long liveRows = footer.rows() - deleted.getLongCardinality();
    if (base != null) {
      List<@Nullable Object> partition = project(base.partition());
      note(
          !partition.equals(file.partition()),
          "%s is in partition %s, and should be in %s.",
          path,
          file.partition(),
          partition);
      note(
          liveRows != base.liveRows(),
          "%s shows %d of its rows, and should show %d.",
          path,
          liveRows,
          base.liveRows());
    }
    ViewReader.Matching matching = view.matching(footer);
    for (int id :
        Bounds.contradicted(
            file.stats().get(),
            footer.stats(footer.layout(matching.writtenAs(), matching.columns())))) {
      differences.add(
          "%s has wrong statistics for `%s`, so filters can miss rows."
              .formatted(path, view.schema().findColumnName(id)));
    }
    tallies.merge(
        file.partition(),
        rows ? tally(file, matching, deleted) : Tally.counted(liveRows),
        Tally::plus);
  }

  /** Readers take an identity partition's value from the view, whatever the file holds. */
  private Tally tally(ViewReader.Listed file, ViewReader.Matching matching, RoaringBitmap deleted)
      throws IOException {
    List<String> names = Lists.transform(view.schema().columns(), NestedField::name);
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    List<Partition> partitions = view.partitions();
    for (int i = 0; i < partitions.size(); i++) {
      if (partitions.get(i).transform() == Partition.Transform.IDENTITY) {
        constants.put(names.indexOf(partitions.get(i).column()), file.partition().get(i));
      }
    }
    RowReader reader =
        RowReader.open(
            context.environment(),
            RowReader.Range.whole(file.path(), file.sizeBytes()),
            matching.writtenAs(),
            matching.columns(),
            column -> true);
    UnaryOperator<Row> completion =
        row -> {
          constants.forEach(row::set);
          return row;
        };
    return Tally.of(reader, deleted, completion, IntStream.range(0, names.size()).toArray());
  }

  private void compareTallies() {
    Map<List<@Nullable Object>, Tally> wanted = new HashMap<>();
    expected
        .partitions()
        .forEach((partition, tally) -> wanted.merge(project(partition), tally, Tally::plus));
    Set<List<@Nullable Object>> lacking = new HashSet<>();
    for (List<@Nullable Object> partition : Sets.union(wanted.keySet(), tallies.keySet())) {
      Tally source = wanted.getOrDefault(partition, Tally.NONE);
      Tally found = tallies.getOrDefault(partition, Tally.NONE);
      String where = partition.isEmpty() ? "The view" : "Partition " + partition;
      note(
          found.rows() != source.rows(),
          "%s has %d rows, and Hudi has %d.",
          where,
          found.rows(),
          source.rows());
      note(
          found.rows() == source.rows() && !found.equals(source),
          "%s has as many rows as Hudi, but other values.",
          where);
      if (found.rows() < source.rows()) {
        lacking.add(partition);
      }
    }
    expected
        .baseFiles()
        .forEach(
            (path, base) ->
                note(
                    base.liveRows() > 0
                        && !seenPaths.contains(path)
                        && lacking.contains(project(base.partition())),
                    "%s is not listed, unless by a stand-in.",
                    path));
  }

  private boolean isStandIn(String path) {
    return Storages.published(path).startsWith(Storages.published(context.ownFolder()) + "/");
  }

  private List<@Nullable Object> project(List<@Nullable Object> partition) {
    return partitionPositions.stream().map(partition::get).toList();
  }

  @FormatMethod
  private void note(boolean differs, String format, Object... arguments) {
    if (differs) {
      differences.add(String.format(Locale.ROOT, format, arguments));
    }
  }

  private static List<String> describe(List<Partition> partitions) {
    return Lists.transform(
        partitions,
        partition -> partition.transform().icebergName() + "(" + partition.column() + ")");
  }
}
