package io.lockstep.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import io.lockstep.core.catalog.ViewHead;
import io.lockstep.core.view.ViewState;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** The head of a view with access to its storage, which decides whose an entry is. */
final class StoredView {
  static final String ICEBERG = "ICEBERG";
  static final String DELTA = "DELTA";
  static final String TABLE_ID = "lockstep.table-id";
  static final String VERSION = "lockstep.version";

  private static final String COLUMNS_HASH = "lockstep.columns-hash";

  private static final Pattern VERSION_FILE = Pattern.compile("v(\\d{1,18})\\.metadata\\.json");

  private final ViewHead head;
  private final FileIO io;
  private final Supplier<Optional<TableMetadata>> metadata;

  StoredView(ViewHead head, FileIO io) {
    this.head = head;
    this.io = io;
    this.metadata =
        Suppliers.memoize(
            () -> read(metadataFile()).filter(found -> head.tableId().equals(found.uuid())));
  }

  ViewHead head() {
    return head;
  }

  boolean isIceberg() {
    return head.format().equals(ICEBERG);
  }

  String metadataFile() {
    return requireNonNull(head.metadataLocation());
  }

  /** The head's Iceberg metadata; none if it has expired or the table was made anew since. */
  Optional<TableMetadata> metadata() {
    return metadata.get();
  }

  /** Whether storage still has this head. A Delta entry names no version, so any head will do. */
  boolean isOnStorage() {
    return !isIceberg() || metadata().isPresent();
  }

  /** Whether storage has the given later version. It has not after a restore from a backup. */
  boolean hasVersion(long version) {
    return !isIceberg() || exists(metadataFolder() + "v" + version + ".metadata.json");
  }

  boolean exists(String file) {
    return io.newInputFile(file).exists();
  }

  /** The properties by which an entry remembers this head. */
  Map<String, String> marks() {
    return Map.of(
        TABLE_ID, head.tableId(),
        VERSION, Long.toString(head.version()),
        COLUMNS_HASH, columnsHash());
  }

  /** How a Delta entry for {@code location} stands. It needs a change only when the columns do. */
  Standing ofDelta(@Nullable String location, Map<String, String> properties) {
    if (location == null || !Locations.same(location, head.location())) {
      return Standing.FOREIGN;
    }
    String tableId = properties.get(TABLE_ID);
    boolean current =
        head.tableId().equals(tableId) && columnsHash().equals(properties.get(COLUMNS_HASH));
    return new Standing(true, current, tableId, markedVersion(properties));
  }

  /**
   * How an Iceberg entry that points at {@code file} stands.
   *
   * @param markedId the table ID that the entry remembers, which saves reading the file
   */
  Standing ofPointer(@Nullable String file, @Nullable String markedId) {
    if (file == null) {
      return Standing.FOREIGN;
    }
    long version = versionOf(file);
    if (version != Standing.UNKNOWN_VERSION) {
      String tableId =
          markedId != null ? markedId : read(file).map(TableMetadata::uuid).orElse(null);
      boolean current = version == head.version() && head.tableId().equals(tableId);
      return new Standing(true, current, tableId, version);
    }
    boolean ours = read(file).map(this::isOurs).orElseGet(() -> holds(file));
    return ours ? Standing.OUTDATED : Standing.FOREIGN;
  }

  /** How an Iceberg entry stands whose metadata the catalog may have written itself. */
  Standing ofMetadata(TableMetadata entry) {
    if (!isOurs(entry)) {
      return Standing.FOREIGN;
    }
    long version =
        Math.max(versionOf(entry.metadataFileLocation()), markedVersion(entry.properties()));
    // An engine's commit keeps the marked version, and changes the snapshot.
    boolean current =
        version == head.version()
            && head.tableId().equals(entry.uuid())
            && metadata()
                .map(own -> Objects.equals(snapshotIdOf(own), snapshotIdOf(entry)))
                .orElse(true);
    return new Standing(true, current, entry.uuid(), version);
  }

  /** Whether a file is in one of the two folders that belong to the Iceberg view. */
  boolean holds(String file) {
    return Locations.isUnder(file, metadataFolder()) || Locations.isUnder(file, head.location());
  }

  private boolean isOurs(TableMetadata entry) {
    String file = entry.metadataFileLocation();
    return head.tableId().equals(entry.uuid())
        || Locations.same(entry.location(), head.location())
        || (entry.properties().containsKey(ViewState.XTABLE_CURSOR) && file != null && holds(file));
  }

  private long versionOf(@Nullable String file) {
    if (file == null || !Locations.same(folderOf(file), metadataFolder())) {
      return Standing.UNKNOWN_VERSION;
    }
    Matcher name = VERSION_FILE.matcher(file.substring(folderOf(file).length()));
    return name.matches() ? Long.parseLong(name.group(1)) : Standing.UNKNOWN_VERSION;
  }

  private static @Nullable Long snapshotIdOf(TableMetadata table) {
    return table.currentSnapshot() == null ? null : table.currentSnapshot().snapshotId();
  }

  private static long markedVersion(Map<String, String> properties) {
    return Objects.requireNonNullElse(
        Longs.tryParse(properties.getOrDefault(VERSION, "")), Standing.UNKNOWN_VERSION);
  }

  private String columnsHash() {
    String columns = SchemaParser.toJson(head.schema()) + head.partitionColumns();
    return Hashing.sha256().hashString(columns, UTF_8).toString();
  }

  private String metadataFolder() {
    return folderOf(metadataFile());
  }

  private static String folderOf(String file) {
    return file.substring(0, file.lastIndexOf('/') + 1);
  }

  private Optional<TableMetadata> read(String file) {
    try {
      return Optional.of(TableMetadataParser.read(io, file));
    } catch (NotFoundException e) {
      return Optional.empty();
    }
  }
}
