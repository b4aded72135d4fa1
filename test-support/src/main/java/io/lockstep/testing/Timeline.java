package io.lockstep.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.hudi.common.model.HoodieCommitMetadata;
import org.apache.hudi.common.model.HoodieReplaceCommitMetadata;
import org.apache.hudi.common.table.timeline.CommitMetadataSerDe;
import org.apache.hudi.common.table.timeline.versioning.v1.CommitMetadataSerDeV1;
import org.apache.hudi.common.table.timeline.versioning.v2.CommitMetadataSerDeV2;
import org.jspecify.annotations.Nullable;

/** The files of a synthetic table's active timeline, encoded by Hudi's own serialisers. */
final class Timeline {
  static final String COMMIT = "commit";
  static final String REPLACE = "replacecommit";
  static final String SAVEPOINT = "savepoint";

  private static final DateTimeFormatter FORMAT =
      new DateTimeFormatterBuilder()
          .appendPattern("yyyyMMddHHmmss")
          .appendValue(ChronoField.MILLI_OF_SECOND, 3)
          .toFormatter()
          .withZone(ZoneOffset.UTC);

  private final List<Action> active = new ArrayList<>();
  private Path hoodie;
  private int tableVersion;
  private Duration age = Duration.ZERO;
  private long lastMillis;

  Timeline(Path hoodie, int tableVersion) {
    this.hoodie = hoodie;
    this.tableVersion = tableVersion;
  }

  int tableVersion() {
    return tableVersion;
  }

  Path folder() {
    return isLayoutOne() ? hoodie : hoodie.resolve("timeline");
  }

  /** The actions in the order in which they were requested. */
  List<Action> active() {
    return List.copyOf(active);
  }

  void backdate(Duration newAge) {
    age = newAge;
  }

  void movedTo(Path newHoodie) {
    hoodie = newHoodie;
  }

  Action start(String type, @Nullable Object plan) throws IOException {
    return start(tick(), type, plan);
  }

  Action start(String time, String type, @Nullable Object plan) throws IOException {
    Action action = new Action(time, type);
    byte[] content = plan == null ? new byte[0] : encode(plan);
    if (!type.equals(SAVEPOINT)) {
      write(requestedFile(action), content, time);
    }
    write(inflightFile(action), type.equals("clean") ? content : new byte[0], time);
    active.add(action);
    return action;
  }

  void complete(Action action, Object metadata) throws IOException {
    action.completedAt = tick();
    write(completedFile(action), encode(metadata), action.completionTime());
  }

  /** The first step of rolling back a completed action. */
  void revertToInflight(Action action) throws IOException {
    if (action.isCompleted()) {
      Files.delete(completedFile(action));
      action.completedAt = null;
    }
  }

  void remove(Action action) throws IOException {
    Files.deleteIfExists(requestedFile(action));
    Files.deleteIfExists(inflightFile(action));
    if (action.isCompleted()) {
      Files.delete(completedFile(action));
    }
    active.remove(action);
  }

  /** Moves every instant from layout 1 to layout 2, as Hudi's upgrade does. */
  void upgrade(int newVersion) throws IOException {
    Timeline old = new Timeline(hoodie, tableVersion);
    tableVersion = newVersion;
    Files.createDirectories(folder());
    for (Action action : active) {
      for (Path pending : List.of(old.requestedFile(action), old.inflightFile(action))) {
        if (Files.exists(pending)) {
          Files.move(pending, folder().resolve(pending.getFileName()));
        }
      }
      Path completed = old.completedFile(action);
      byte[] content =
          action.writesData() ? encode(old.commitMetadata(action)) : Files.readAllBytes(completed);
      write(completedFile(action), content, tick());
      Files.delete(completed);
    }
  }

  Path requestedFile(Action action) {
    return folder().resolve(action.time + "." + action.type + ".requested");
  }

  Path completedFile(Action action) {
    String completion = isLayoutOne() ? "" : "_" + action.completionTime();
    return folder().resolve(action.time + completion + "." + action.type);
  }

  boolean isLayoutOne() {
    return tableVersion < 8;
  }

  private Path inflightFile(Action action) {
    String type = action.type.equals(COMMIT) ? "" : "." + action.type;
    return folder().resolve(action.time + type + ".inflight");
  }

  private HoodieCommitMetadata commitMetadata(Action action) throws IOException {
    Class<? extends HoodieCommitMetadata> type =
        action.type.equals(REPLACE)
            ? HoodieReplaceCommitMetadata.class
            : HoodieCommitMetadata.class;
    try (InputStream in = Files.newInputStream(completedFile(action))) {
      return serialiser().deserialize(null, in, () -> false, type);
    }
  }

  private CommitMetadataSerDe serialiser() {
    return isLayoutOne() ? new CommitMetadataSerDeV1() : new CommitMetadataSerDeV2();
  }

  private byte[] encode(Object metadata) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    serialiser().getInstantWriter(metadata).get().writeToStream(out);
    return out.toByteArray();
  }

  /** The file appears whole, and with the time that layout 1 takes for the completion time. */
  private void write(Path file, byte[] content, String time) throws IOException {
    Path scratch = Files.write(hoodie.resolve(".temp/" + UUID.randomUUID()), content);
    Files.setLastModifiedTime(scratch, FileTime.from(parse(time)));
    Files.move(scratch, file, StandardCopyOption.ATOMIC_MOVE);
  }

  static Instant parse(String time) {
    return FORMAT.parse(time, Instant::from);
  }

  private String tick() {
    lastMillis = Math.max(lastMillis + 1, System.currentTimeMillis() - age.toMillis());
    return FORMAT.format(Instant.ofEpochMilli(lastMillis));
  }

  /** One instant through all its states. */
  static final class Action {
    final String time;
    final String type;
    private @Nullable String completedAt;

    private Action(String time, String type) {
      this.time = time;
      this.type = type;
    }

    boolean isCompleted() {
      return completedAt != null;
    }

    String completionTime() {
      return Objects.requireNonNull(completedAt, "The action is pending");
    }

    boolean writesData() {
      return type.equals(COMMIT) || type.equals(REPLACE);
    }
  }
}
