package io.lockstep.hudi.source;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Base files of one group and instant, all but one of which are from tasks that Spark gave up on.
 */
final class Twins {
  private Twins() {}

  /** The files without those twins that their commit, or else the metadata table, does not know. */
  static List<DataFile> removed(HudiTable table, List<DataFile> files) throws IOException {
    List<DataFile> kept = new ArrayList<>(files);
    Map<List<String>, List<DataFile>> bases =
        files.stream()
            .filter(file -> !file.isLog())
            .collect(Collectors.groupingBy(file -> List.of(file.key(), file.instant())));
    for (List<DataFile> twins : bases.values()) {
      if (twins.size() > 1) {
        Set<String> known = knownNames(table, twins);
        if (twins.stream().anyMatch(file -> known.contains(file.name()))) {
          kept.removeIf(file -> twins.contains(file) && !known.contains(file.name()));
        }
      }
    }
    return kept;
  }

  private static Set<String> knownNames(HudiTable table, List<DataFile> twins) throws IOException {
    DataFile first = twins.get(0);
    HudiInstant write = table.timeline().writes().get(first.instant());
    if (write != null && write.completed()) {
      return table.files().commit(write).written().stream()
          .map(DataFile::name)
          .collect(Collectors.toSet());
    }
    return table.timeline().isArchived(first.instant()) && table.config().hasMetadataTable()
        ? new MetadataTable(table).contradict(twins).getOrDefault(first.partition(), Set.of())
        : Set.of();
  }
}
