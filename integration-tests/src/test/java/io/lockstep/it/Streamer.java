package io.lockstep.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;

/**
 * A job for the real Hudi Streamer, on {@link Host#STREAMER}: JSON files of trips go into a table,
 * with {@code conf/streamer.properties} and {@code conf/trip.avsc}.
 */
public final class Streamer {
  /** Flags for a continuous run that takes one file a round, and ends when none is left. */
  public static final List<String> CONTINUOUS =
      List.of(
          "--continuous",
          "--source-limit",
          "80",
          "--post-write-termination-strategy-class",
          "org.apache.hudi.utilities.streamer.NoNewDataTerminationStrategy",
          "--hoodie-conf",
          "max.rounds.without.new.data.to.shutdown=1");

  private final Path folder;
  private int files;

  public Streamer(Path folder) {
    this.folder = folder;
  }

  public Path basePath() {
    return folder.resolve("trips");
  }

  public HudiTable table() {
    return HudiTable.at(basePath());
  }

  /** Adds a source file with one trip, later than all before it. */
  public Streamer addTrip(int id, String city, double fare) throws IOException {
    files++;
    Path file = Files.createDirectories(folder.resolve("in")).resolve(files + ".json");
    Files.writeString(
        file,
        "{\"id\": %s, \"city\": \"%s\", \"fare\": %s, \"ts\": %s}"
            .formatted(id, city, fare, files));
    Files.setLastModifiedTime(file, FileTime.fromMillis(files * 1000L));
    return this;
  }

  /** Streamer's arguments, ending with the given ones. */
  public List<String> arguments(List<String> more) {
    List<String> arguments = new ArrayList<>();
    arguments.addAll(List.of("--spark-master", "local[2]"));
    arguments.addAll(List.of("--table-type", "COPY_ON_WRITE"));
    arguments.addAll(List.of("--target-table", "trips"));
    arguments.addAll(List.of("--target-base-path", "file://" + basePath()));
    arguments.addAll(List.of("--source-class", "org.apache.hudi.utilities.sources.JsonDFSSource"));
    arguments.addAll(List.of("--source-ordering-field", "ts"));
    arguments.add("--schemaprovider-class");
    arguments.add("org.apache.hudi.utilities.schema.FilebasedSchemaProvider");
    arguments.addAll(List.of("--props", "file://" + Project.file("conf/streamer.properties")));
    for (String setting :
        List.of(
            "hoodie.streamer.source.dfs.root=file://" + folder.resolve("in"),
            "hoodie.streamer.schemaprovider.source.schema.file=file://"
                + Project.file("conf/trip.avsc"),
            "hoodie.embed.timeline.server=false")) {
      arguments.addAll(List.of("--hoodie-conf", setting));
    }
    arguments.addAll(more);
    return arguments;
  }

  public Child run(List<String> more) {
    return Child.run(Host.STREAMER.process(List.of(), Host.STREAMER_CLASS, arguments(more)));
  }
}
