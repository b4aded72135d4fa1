package io.lockstep.testing;

import io.lockstep.testing.Timeline.Action;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.model.HoodieArchivedMetaEntry;
import org.apache.hudi.avro.model.HoodieLSMTimelineInstant;
import org.apache.hudi.common.model.HoodieArchivedLogFile;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieLSMTimelineManifest;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.block.HoodieAvroDataBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.LSMTimeline;
import org.apache.hudi.common.table.timeline.MetadataConversionUtils;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** A synthetic table's archived timeline: log files in layout 1, and Parquet files in layout 2. */
final class Archive {
  private final HoodieLSMTimelineManifest manifest = new HoodieLSMTimelineManifest();

  void add(Path base, Timeline timeline, List<Action> actions) throws IOException {
    if (timeline.isLayoutOne()) {
      addToLog(base, actions);
    } else {
      addToHistory(timeline, actions);
    }
  }

  @SuppressWarnings("rawtypes") // Hudi's data block takes a list of the raw type.
  private static void addToLog(Path base, List<Action> actions) throws IOException {
    HoodieTableMetaClient table =
        HoodieTableMetaClient.builder()
            .setConf(new HadoopStorageConfiguration(new Configuration()))
            .setBasePath(base.toString())
            .build();
    List<String> times = actions.stream().map(action -> action.time).toList();
    List<HoodieRecord> records = new ArrayList<>();
    for (HoodieInstant instant : table.getActiveTimeline().getInstants()) {
      if (times.contains(instant.requestedTime())) {
        records.add(
            new HoodieAvroIndexedRecord(MetadataConversionUtils.createMetaWrapper(instant, table)));
      }
    }
    Map<HeaderMetadataType, String> header =
        Map.of(HeaderMetadataType.SCHEMA, HoodieArchivedMetaEntry.getClassSchema().toString());
    try (HoodieLogFormat.Writer writer =
        HoodieLogFormat.newWriterBuilder()
            .onParentPath(table.getArchivePath())
            .withFileId("commits")
            .withFileExtension(HoodieArchivedLogFile.ARCHIVE_EXTENSION)
            .withStorage(table.getStorage())
            .withInstantTime("")
            .build()) {
      writer.appendBlock(new HoodieAvroDataBlock(records, header, "commitTime"));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException(e);
    }
  }

  private void addToHistory(Timeline timeline, List<Action> actions) throws IOException {
    List<HoodieLSMTimelineInstant> records = new ArrayList<>();
    for (Action action : actions) {
      byte[] plan = Files.readAllBytes(timeline.requestedFile(action));
      records.add(
          new HoodieLSMTimelineInstant(
              action.time,
              action.completionTime(),
              action.type,
              ByteBuffer.wrap(Files.readAllBytes(timeline.completedFile(action))),
              plan.length == 0 ? null : ByteBuffer.wrap(plan),
              LSMTimeline.LSM_TIMELINE_INSTANT_VERSION_1));
    }
    Path history = timeline.folder().resolve("history");
    String name = actions.get(0).time + "_" + actions.get(actions.size() - 1).time + "_0.parquet";
    ParquetFiles.write(history.resolve(name), HoodieLSMTimelineInstant.getClassSchema(), records);
    manifest.addFile(name, Files.size(history.resolve(name)));
    int version = manifest.getFiles().size();
    Files.writeString(history.resolve("manifest_" + version), manifest.toJsonString());
    Files.writeString(history.resolve("_version_"), Integer.toString(version));
    Files.deleteIfExists(history.resolve("manifest_" + (version - 3)));
  }
}
