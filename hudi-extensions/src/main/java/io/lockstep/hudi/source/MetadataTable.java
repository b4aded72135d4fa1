package io.lockstep.hudi.source;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.lockstep.core.LockstepException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.StoragePathInfo;

/**
 * The list of files that Hudi's readers use in place of a listing. Once a commit is archived,
 * nothing else tells its files from those that a failed task or an unfinished rollback left beside
 * them.
 */
record MetadataTable(HudiTable table) {
  private static final int PARTITIONS_AT_ONCE = 2_000;

  static {
    ObjectSizes.measureWithoutAgent();
  }

  /** For each partition in which one of some files is not listed, the names that are. */
  Map<String, Set<String>> contradict(List<DataFile> files) throws IOException {
    Map<String, Set<String>> contradicting = new HashMap<>();
    Map<String, Set<String>> byPartition =
        files.stream()
            .collect(
                Collectors.groupingBy(
                    DataFile::partition, Collectors.mapping(DataFile::name, Collectors.toSet())));
    HoodieTableMetaClient client = HudiClients.open(table.environment(), table.config().basePath());
    try (HoodieBackedTableMetadata metadata =
        new HoodieBackedTableMetadata(
            new HoodieLocalEngineContext(client.getStorageConf()),
            client.getStorage(),
            HoodieMetadataConfig.newBuilder().enable(true).build(),
            client.getBasePath().toString())) {
      if (!metadata.isMetadataTableInitialized()) {
        return contradicting; // It was deleted, so Hudi's readers list the folders too.
      }
      for (List<String> partitions :
          Lists.partition(List.copyOf(byPartition.keySet()), PARTITIONS_AT_ONCE)) {
        Map<String, List<StoragePathInfo>> listed =
            metadata.getAllFilesInPartitions(
                Lists.transform(partitions, partition -> folder(client, partition)));
        table.environment().tasks().noteProgress();
        for (String partition : partitions) {
          Set<String> names =
              listed.getOrDefault(folder(client, partition), List.of()).stream()
                  .map(file -> file.getPath().getName())
                  .collect(Collectors.toSet());
          if (!names.containsAll(byPartition.getOrDefault(partition, Set.of()))) {
            contradicting.put(partition, names);
          }
        }
      }
      return contradicting;
    } catch (HoodieException e) {
      HudiClients.throwOwnCause(e);
      throw new LockstepException(
          "Cannot read Hudi's metadata table: %s. Have Hudi rebuild or delete it."
              .formatted(Throwables.getRootCause(e)),
          e);
    }
  }

  private static String folder(HoodieTableMetaClient client, String partition) {
    return (partition.isEmpty()
            ? client.getBasePath()
            : new StoragePath(client.getBasePath() + "/" + partition))
        .toString();
  }
}
