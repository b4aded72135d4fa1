package io.lockstep.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.storage.Storage;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.ConflictException;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The folder of numbered metadata files and the hint, as last listed. Commits happen here. */
final class MetadataFolder {
  /** Readers that have read the hint, or a catalog's pointer, still find their file. */
  private static final int FILES_KEPT = 10;

  private static final String HINT = "version-hint.text";
  private static final Pattern OWN = Pattern.compile("v(\\d{1,18})\\.metadata\\.json");
  private static final Pattern OF_A_CATALOG = Pattern.compile("(\\d{1,18})-.*\\.metadata\\.json");

  private final ViewContext context;
  private final Storage storage;
  private final String path;
  private List<FileInfo> listing = List.of();
  private NavigableMap<Long, FileInfo> versions = new TreeMap<>();

  MetadataFolder(ViewContext context) throws IOException {
    this.context = context;
    this.storage = context.storage();
    this.path = context.root() + "/metadata";
    relist();
  }

  String path() {
    return path;
  }

  /** 0 if there is none. */
  long newestVersion() {
    return versions.isEmpty() ? 0 : versions.lastKey();
  }

  /** The newest metadata file, by our naming or else by that of a catalog. */
  @Nullable FileInfo newest() {
    NavigableMap<Long, FileInfo> found = versions.isEmpty() ? numbered(OF_A_CATALOG) : versions;
    if (found.isEmpty()) {
      return listing.stream()
          .filter(file -> file.name().contains(".metadata.json") && !file.name().startsWith("."))
          .findAny()
          .orElse(null);
    }
    return found.lastEntry().getValue();
  }

  String pathOf(long version) {
    return path + "/v" + version + ".metadata.json";
  }

  /** Creates the next version's file, and returns how the store lists it. */
  FileInfo commit(long version, ByteSource json) throws IOException {
    String file = pathOf(version);
    if (!storage.createIfAbsent(file, json)
        && !Arrays.equals(storage.readIfPresent(file).orElse(null), json.read())) {
      throw new ConflictException(file);
    }
    boolean hadPredecessor = versions.containsKey(version - 1);
    // The hint goes last; readers probe forward from a stale one.
    pointHintAt(version);
    FileInfo written = versions.get(version);
    if (written == null
        || newestVersion() >= version + FILES_KEPT
        || (hadPredecessor && !versions.containsKey(version - 1))) {
      // Old files are deleted oldest first, so this name may have
      // been free only because it was old.
      throw new IOException("Other processes overtook the commit of " + file);
    }
    return written;
  }

  /** Mends a hint that a crash left behind the newest version. PyIceberg does not look past it. */
  void mendHint() throws IOException {
    Optional<String> hint =
        storage.readIfPresent(path + "/" + HINT).map(text -> new String(text, UTF_8).strip());
    if (!hint.equals(Optional.of(Long.toString(newestVersion())))) {
      pointHintAt(newestVersion());
    }
  }

  void deleteOldVersions(long current) throws IOException {
    for (FileInfo old : List.copyOf(versions.headMap(current - FILES_KEPT, true).values())) {
      storage.delete(path + "/" + old.name());
    }
    versions.headMap(current - FILES_KEPT, true).clear();
    for (FileInfo scratch : listing.stream().filter(Storages::isAbandoned).toList()) {
      storage.delete(path + "/" + scratch.name());
    }
  }

  /** Deletes what XTable wrote here, once no snapshot needs it. */
  void deleteInherited() throws IOException {
    Predicate<String> inherited =
        name -> name.matches("(snap-.*|.*-m\\d+)\\.avro") || OF_A_CATALOG.matcher(name).matches();
    context
        .tasks()
        .forEach(
            listing.stream().map(FileInfo::name).filter(inherited).toList(),
            name -> storage.delete(path + "/" + name));
  }

  /**
   * Of two racing processes the slower could move the hint back, so each looks again afterwards.
   */
  private void pointHintAt(long version) throws IOException {
    long target = version;
    while (true) {
      storage.overwrite(path + "/" + HINT, Long.toString(target).getBytes(UTF_8));
      relist();
      if (newestVersion() <= target) {
        return;
      }
      target = newestVersion();
    }
  }

  private void relist() throws IOException {
    listing = storage.list(path);
    versions = numbered(OWN);
  }

  private NavigableMap<Long, FileInfo> numbered(Pattern naming) {
    NavigableMap<Long, FileInfo> found = new TreeMap<>();
    for (FileInfo file : listing) {
      Matcher name = naming.matcher(file.name());
      if (name.matches()) {
        found.put(Long.parseLong(name.group(1)), file);
      }
    }
    return found;
  }
}
