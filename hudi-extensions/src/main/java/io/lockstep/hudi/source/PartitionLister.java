package io.lockstep.hudi.source;

import io.lockstep.core.run.Environment;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.storage.FileInfo;
import java.io.IOException;
import java.util.List;

/** Lists a table's partitions, a level of folders at a time. */
record PartitionLister(Environment environment, String basePath) {
  private static final String PARTITION_MARK = ".hoodie_partition_metadata";

  /** Hands each partition's files to {@code action}, from several threads. */
  void forEachPartition(Tasks.Action<List<DataFile>> action) throws IOException {
    List<String> level = List.of("");
    while (!level.isEmpty()) {
      level =
          environment.tasks().map(level, folder -> visit(folder, action)).stream()
              .flatMap(List::stream)
              .toList();
    }
  }

  List<DataFile> files(String partition) throws IOException {
    return dataFiles(partition, list(partition));
  }

  /**
   * Returns the folders to look into next. A value with a slash can put one partition in another.
   */
  private List<String> visit(String folder, Tasks.Action<List<DataFile>> action)
      throws IOException {
    List<FileInfo> listing = list(folder);
    if (!folder.isEmpty() && listing.stream().anyMatch(file -> file.name().equals(".hoodie"))) {
      return List.of(); // Another table.
    }
    if (listing.stream().anyMatch(file -> file.name().startsWith(PARTITION_MARK))) {
      action.accept(dataFiles(folder, listing));
      if (folder.isEmpty()) {
        return List.of();
      }
    }
    return listing.stream()
        .filter(file -> file.folder() && !file.name().equals(".hoodie"))
        .map(file -> folder.isEmpty() ? file.name() : folder + "/" + file.name())
        .toList();
  }

  private List<FileInfo> list(String folder) throws IOException {
    return environment.storage().list(folder.isEmpty() ? basePath : basePath + "/" + folder);
  }

  private static List<DataFile> dataFiles(String partition, List<FileInfo> listing) {
    return listing.stream()
        .filter(file -> !file.folder())
        .map(file -> new DataFile(partition, file.name(), file.sizeBytes()))
        .filter(DataFile::holdsRows)
        .toList();
  }
}
