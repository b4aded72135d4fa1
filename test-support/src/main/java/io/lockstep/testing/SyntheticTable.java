package io.lockstep.testing;

import io.lockstep.testing.Timeline.Action;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.hudi.avro.model.HoodieRequestedReplaceMetadata;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableConfig;

/**
 * A copy-on-write Hudi table on the local disk, made without Spark. Its timeline, properties and
 * Parquet files are real, so Hudi's own classes read it. File groups are numbered from 0 as they
 * are inserted; each holds two rows, whose {@code version} is the commit that wrote them. Methods
 * that commit return the instant time. Not thread-safe.
 */
public final class SyntheticTable {
  public static final String NAME = "synthetic";
  public static final String PARTITION_COLUMN = "part";

  private static final int FILES_PER_LOAD = 10_000;

  private final TableShape shape;
  private final Timeline timeline;
  private final DataFiles dataFiles;
  private final TableServices services;
  private final Archive archive = new Archive();
  private final List<FileGroup> groups = new ArrayList<>();
  private final Set<FileGroup> cleanable = new LinkedHashSet<>();
  private final Random random = new Random(1);
  private Path base;

  private SyntheticTable(Path base, TableShape shape) throws IOException {
    this.base = base;
    this.shape = shape;
    this.timeline = new Timeline(base.resolve(".hoodie"), shape.tableVersion());
    Files.createDirectories(timeline.folder());
    Path scratch = Files.createDirectories(base.resolve(".hoodie/.temp"));
    this.dataFiles = new DataFiles(shape.columns(), scratch.resolve("template"));
    this.services = new TableServices(timeline, groups);
  }

  /** A table with no commits. */
  public static SyntheticTable create(Path base, TableShape shape) throws IOException {
    SyntheticTable table = new SyntheticTable(base.toAbsolutePath(), shape);
    table.writeProperties();
    return table;
  }

  public Path base() {
    return base;
  }

  /** The schema without Hudi's meta columns. */
  public Schema schema() {
    return dataFiles.schema();
  }

  /** Has the next instants happen this long ago. Time never runs backwards. */
  public void backdate(Duration age) {
    timeline.backdate(age);
  }

  /** Adds file groups, in commits of at most 10,000. */
  public String insert(int files) throws IOException {
    int remaining = files;
    for (; remaining > FILES_PER_LOAD; remaining -= FILES_PER_LOAD) {
      beginInsert(FILES_PER_LOAD).complete();
      archive(2);
    }
    return beginInsert(remaining).complete();
  }

  public String upsert(int... groupNumbers) throws IOException {
    return beginUpsert(groupNumbers).complete();
  }

  /** Live file groups drawn from the whole table: the same ones in every run. */
  public int[] scattered(int files) {
    return random
        .ints(0, groups.size())
        .filter(number -> groups.get(number).current() != null)
        .distinct()
        .limit(files)
        .toArray();
  }

  public PendingWrite beginInsert(int files) throws IOException {
    List<FileGroup> added = new ArrayList<>();
    for (int i = 0; i < files; i++) {
      added.add(newGroup(groups.size() / shape.filesPerPartition()));
    }
    Action action = timeline.start(Timeline.COMMIT, null);
    return write(action, added, new HoodieCommitMetadata(), WriteOperationType.INSERT);
  }

  public PendingWrite beginUpsert(int... groupNumbers) throws IOException {
    List<FileGroup> touched = Arrays.stream(groupNumbers).mapToObj(groups::get).toList();
    cleanable.addAll(touched);
    Action action = timeline.start(Timeline.COMMIT, null);
    return write(action, touched, new HoodieCommitMetadata(), WriteOperationType.UPSERT);
  }

  /** A replacecommit that puts one new file group in place of all those in a partition. */
  public String overwritePartition(int partition) throws IOException {
    WriteOperationType operation = WriteOperationType.INSERT_OVERWRITE;
    Action action =
        timeline.start(
            Timeline.REPLACE,
            new HoodieRequestedReplaceMetadata(operation.name(), null, Map.of(), 1));
    HoodieReplaceCommitMetadata metadata = new HoodieReplaceCommitMetadata();
    for (FileGroup group : groups) {
      if (group.partition == partition && group.current() != null) {
        group.replacedBy = action;
        cleanable.add(group);
        metadata.addReplaceFileId(group.partitionPath(), DataFiles.fileId(group.number));
      }
    }
    return write(action, List.of(newGroup(partition)), metadata, operation).complete();
  }

  /** Cleans under {@code KEEP_LATEST_COMMITS}. */
  public void cleanKeepingCommits(int count) throws IOException {
    List<Action> commits = completedWrites();
    if (commits.size() <= count) {
      return;
    }
    Action earliest = commits.get(commits.size() - count);
    services.clean(
        base,
        "KEEP_LATEST_COMMITS",
        earliest,
        lastCommit(),
        cleanable,
        group -> {
          List<Action> older = group.writes.stream().filter(w -> isBefore(w, earliest)).toList();
          boolean replaced = group.replacedBy != null && isBefore(group.replacedBy, earliest);
          return replaced ? older : allButLast(older, 1);
        });
    cleanable.removeIf(group -> group.replacedBy == null && group.writes.size() < 2);
  }

  /** Cleans under {@code KEEP_LATEST_FILE_VERSIONS}, which records no boundary. */
  public void cleanKeepingVersions(int count) throws IOException {
    services.clean(
        base,
        "KEEP_LATEST_FILE_VERSIONS",
        null,
        lastCommit(),
        cleanable,
        group ->
            allButLast(
                group.writes.stream().filter(Action::isCompleted).toList(),
                group.replacedBy == null ? count : 0));
  }

  /** What Hudi does by default after each write: keep 10 commits' files, archive 30 down to 20. */
  public void maintain() throws IOException {
    cleanKeepingCommits(10);
    if (completedWrites().size() > 30) {
      archive(20);
    }
  }

  /**
   * Archives all but the last commits. Like Hudi it stops at a pending write, a savepoint and a
   * replacecommit whose replaced files are still there, and never archives a restore.
   */
  public void archive(int keptCommits) throws IOException {
    archive(keptCommits, timeline.active());
  }

  /**
   * Archives as with {@code hoodie.archive.beyond.savepoint}, leaving savepointed commits behind.
   */
  public void archiveBeyondSavepoints(int keptCommits) throws IOException {
    archive(keptCommits, timeline.active().stream().filter(a -> !isSavepointed(a)).toList());
  }

  private void archive(int keptCommits, List<Action> candidates) throws IOException {
    List<Action> commits = completedWrites();
    Action firstKept = commits.get(Math.max(0, commits.size() - keptCommits));
    List<Action> archived =
        candidates.stream()
            .takeWhile(action -> isBefore(action, firstKept) && !holdsArchival(action))
            .filter(action -> !action.type.equals("restore"))
            .toList();
    if (!archived.isEmpty()) {
      archive.add(base, timeline, archived);
    }
    for (Action action : archived) {
      timeline.remove(action);
    }
  }

  /** Savepoints the last commit. */
  public String savepoint() throws IOException {
    services.savepoint(write(lastCommit()));
    return lastCommit();
  }

  public void deleteSavepoint(String instant) throws IOException {
    for (Action action : timeline.active()) {
      if (action.time.equals(instant) && action.type.equals(Timeline.SAVEPOINT)) {
        services.deleteSavepoint(action);
      }
    }
  }

  /** Rolls back a pending or completed write. */
  public void rollback(String instant) throws IOException {
    services.rollback(base, write(instant));
  }

  public void restore(String savepoint) throws IOException {
    services.restore(base, savepoint);
  }

  /** Upgrades from table version 6 to 9. Nothing may be pending. */
  public void upgrade() throws IOException {
    timeline.upgrade(9);
    writeProperties();
  }

  /** Goes on at a path to which the caller has moved or copied the table's folder. */
  public void continueAt(Path newBase) {
    base = newBase.toAbsolutePath();
    timeline.movedTo(base.resolve(".hoodie"));
  }

  /** When a commit on the active timeline completed. */
  public Instant completionTime(String instant) {
    return Timeline.parse(write(instant).completionTime());
  }

  /** The sorted rows of Hudi's snapshot query, each as {@code id|part|version}. */
  public List<String> rows() {
    List<String> rows = new ArrayList<>();
    for (FileGroup group : groups) {
      Action current = group.current();
      for (int row = 0; current != null && row < DataFiles.ROWS; row++) {
        String key = DataFiles.recordKey(group.number, row);
        rows.add(String.join("|", key, group.partitionPath(), current.time));
      }
    }
    return rows.stream().sorted().toList();
  }

  public int groupCount() {
    return groups.size();
  }

  /** The file that a snapshot query reads for a group, which must be live. */
  public BaseFile currentFile(int groupNumber) {
    FileGroup group = groups.get(groupNumber);
    Action current = group.current();
    if (current == null) {
      throw new IllegalArgumentException("File group " + groupNumber + " is not live");
    }
    return new BaseFile(
        base.resolve(group.relativePath(current)),
        group.partitionPath(),
        dataFiles.sizeBytes(),
        DataFiles.ROWS);
  }

  private FileGroup newGroup(int partition) {
    FileGroup group = new FileGroup(groups.size(), partition);
    groups.add(group);
    return group;
  }

  private PendingWrite write(
      Action action,
      List<FileGroup> touched,
      HoodieCommitMetadata metadata,
      WriteOperationType operation)
      throws IOException {
    metadata.setOperationType(operation);
    metadata.addMetadata(HoodieCommitMetadata.SCHEMA_KEY, schema().toString());
    Map<Integer, Path> firstFiles = new HashMap<>();
    for (FileGroup group : touched) {
      Path file = base.resolve(group.relativePath(action));
      Path first = firstFiles.putIfAbsent(group.partition, file);
      if (first == null) {
        makePartition(group, action);
      }
      if (first != null && shape.hardLinked()) {
        Files.createLink(file, first);
      } else {
        Files.write(file, dataFiles.content(group.number, group.partition, action.time));
      }
      metadata.addWriteStat(group.partitionPath(), writeStat(group, action));
      group.add(action);
    }
    return new PendingWrite(action, metadata);
  }

  private HoodieWriteStat writeStat(FileGroup group, Action action) {
    Action previous = group.current();
    HoodieWriteStat stat = new HoodieWriteStat();
    stat.setFileId(DataFiles.fileId(group.number));
    stat.setPartitionPath(group.partitionPath());
    stat.setPath(group.relativePath(action));
    stat.setPrevCommit(previous == null ? HoodieWriteStat.NULL_COMMIT : previous.time);
    if (previous != null && !timeline.isLayoutOne()) {
      stat.setPrevBaseFile(group.fileName(previous));
    }
    stat.setNumWrites(DataFiles.ROWS);
    stat.setNumInserts(previous == null ? DataFiles.ROWS : 0);
    stat.setNumUpdateWrites(previous == null ? 0 : DataFiles.ROWS);
    stat.setFileSizeInBytes(dataFiles.sizeBytes());
    stat.setTotalWriteBytes(dataFiles.sizeBytes());
    return stat;
  }

  private void makePartition(FileGroup group, Action action) throws IOException {
    Path folder = base.resolve(group.partitionPath());
    if (!Files.isDirectory(folder)) {
      Files.writeString(
          Files.createDirectory(folder).resolve(".hoodie_partition_metadata"),
          "#partition metadata\ncommitTime=" + action.time + "\npartitionDepth=1\n");
    }
  }

  private void writeProperties() throws IOException {
    Properties properties = new Properties();
    properties.setProperty("hoodie.table.name", NAME);
    properties.setProperty("hoodie.database.name", "default");
    properties.setProperty("hoodie.table.type", "COPY_ON_WRITE");
    properties.setProperty("hoodie.table.version", Integer.toString(timeline.tableVersion()));
    properties.setProperty("hoodie.table.recordkey.fields", "id");
    properties.setProperty("hoodie.table.partition.fields", PARTITION_COLUMN);
    properties.setProperty("hoodie.table.timeline.timezone", "UTC");
    properties.setProperty("hoodie.archivelog.folder", "archived");
    properties.setProperty("hoodie.datasource.write.drop.partition.columns", "false");
    properties.setProperty("hoodie.datasource.write.hive_style_partitioning", "false");
    properties.setProperty("hoodie.datasource.write.partitionpath.urlencode", "false");
    if (timeline.isLayoutOne()) {
      properties.setProperty("hoodie.timeline.layout.version", "1");
      properties.setProperty(
          "hoodie.table.keygenerator.class", "org.apache.hudi.keygen.SimpleKeyGenerator");
    } else {
      properties.setProperty("hoodie.timeline.layout.version", "2");
      properties.setProperty("hoodie.timeline.path", "timeline");
      properties.setProperty("hoodie.timeline.history.path", "history");
      properties.setProperty("hoodie.table.initial.version", "" + shape.tableVersion());
      properties.setProperty("hoodie.table.keygenerator.type", "SIMPLE");
      properties.setProperty("hoodie.table.format", "native");
      properties.setProperty("hoodie.record.merge.mode", "COMMIT_TIME_ORDERING");
    }
    properties.setProperty(
        "hoodie.table.checksum", Long.toString(HoodieTableConfig.generateChecksum(properties)));
    try (OutputStream out = Files.newOutputStream(base.resolve(".hoodie/hoodie.properties"))) {
      properties.store(out, "Properties saved on " + Instant.now());
    }
  }

  private boolean holdsArchival(Action action) {
    return !action.isCompleted()
        || isSavepointed(action)
        || cleanable.stream()
            .anyMatch(group -> action.equals(group.replacedBy) && !group.writes.isEmpty());
  }

  /** True for both a savepoint and its commit, which share their time. */
  private boolean isSavepointed(Action action) {
    return timeline.active().stream()
        .anyMatch(other -> other.time.equals(action.time) && !other.equals(action));
  }

  private List<Action> completedWrites() {
    return timeline.active().stream().filter(a -> a.writesData() && a.isCompleted()).toList();
  }

  private String lastCommit() {
    List<Action> commits = completedWrites();
    return commits.get(commits.size() - 1).time;
  }

  private Action write(String instant) {
    return timeline.active().stream()
        .filter(action -> action.writesData() && action.time.equals(instant))
        .findFirst()
        .orElseThrow();
  }

  private static boolean isBefore(Action action, Action other) {
    return action.isCompleted() && action.time.compareTo(other.time) < 0;
  }

  private static List<Action> allButLast(List<Action> writes, int count) {
    return writes.subList(0, Math.max(0, writes.size() - count));
  }

  /** One Parquet file of the table. */
  public record BaseFile(Path path, String partition, long sizeBytes, long rows) {}

  /** A write whose files are on disk and whose instant is inflight. */
  public final class PendingWrite {
    private final Action action;
    private final HoodieCommitMetadata metadata;

    private PendingWrite(Action action, HoodieCommitMetadata metadata) {
      this.action = action;
      this.metadata = metadata;
    }

    public String instant() {
      return action.time;
    }

    public String complete() throws IOException {
      timeline.complete(action, metadata);
      return action.time;
    }
  }
}
