package io.lockstep.iceberg;

import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericRecord;

/** Reads the paths in a snapshot by the spec alone, whoever wrote it. It costs the whole table. */
record AnySnapshot(ViewContext context, String manifestList) {
  private static final int DELETED = 2;

  /** Its manifests, and its live data and delete files. */
  Set<String> allFiles() throws IOException {
    List<String> manifests = manifests(list -> true);
    Set<String> files = new HashSet<>(manifests);
    files.addAll(paths(manifests, entry -> !entry.get("status").equals(DELETED)));
    return files;
  }

  /** Its live files under the source's base path, relative to that. */
  List<String> origins() throws IOException {
    return origins(paths(manifests(list -> true), entry -> !entry.get("status").equals(DELETED)));
  }

  List<String> originsRemovedBy(long snapshotId) throws IOException {
    List<String> written =
        manifests(list -> Objects.equals(list.get("added_snapshot_id"), snapshotId));
    return origins(paths(written, entry -> entry.get("status").equals(DELETED)));
  }

  private List<String> origins(List<String> paths) {
    String base = context.sourcePath() + "/";
    return paths.stream()
        .filter(path -> path.startsWith(base))
        .map(path -> path.substring(base.length()))
        .toList();
  }

  private List<String> manifests(Predicate<GenericRecord> wanted) throws IOException {
    return select(stored(manifestList), wanted, record -> record.get("manifest_path"));
  }

  private List<String> paths(List<String> manifests, Predicate<GenericRecord> wanted)
      throws IOException {
    Function<GenericRecord, Object> path =
        entry -> ((GenericRecord) entry.get("data_file")).get("file_path");
    return context.tasks().map(manifests, 4, manifest -> select(manifest, wanted, path)).stream()
        .flatMap(List::stream)
        .toList();
  }

  private List<String> select(
      String file, Predicate<GenericRecord> wanted, Function<GenericRecord, Object> path)
      throws IOException {
    List<String> paths = new ArrayList<>();
    try (DataFileStream<GenericRecord> records = AvroFiles.open(context.storage(), file)) {
      for (GenericRecord record : records) {
        if (wanted.test(record)) {
          paths.add(stored(path.apply(record).toString()));
        }
      }
    }
    return paths;
  }

  /** A published path as this process's storage spells it. */
  private String stored(String published) {
    String path = published.replaceFirst("^file:(//)?", "");
    for (String base : List.of(context.root(), context.sourcePath())) {
      String prefix = Storages.published(base);
      if (Storages.published(path).startsWith(prefix + "/")) {
        return base + Storages.published(path).substring(prefix.length());
      }
    }
    return path;
  }
}
