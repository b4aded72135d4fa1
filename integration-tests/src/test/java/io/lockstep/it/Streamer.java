package io.lockstep.it;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A job for the real Hudi Streamer, on {@link Host#STREAMER}: JSON files of trips go into a table,
 * by the command in {@code docs/writers.md}.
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
  private final Example example;
  private int files;

  public Streamer(Path folder) throws IOException {
    this.folder = folder;
    this.example = new Example("docs/writers.md", folder, Map.of());
    example.copy("conf/streamer.properties");
    example.copy("conf/trip.avsc");
  }

  public Path basePath() {
    return folder.resolve("table");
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
    List<String> command = example.command("spark-submit");
    List<String> arguments =
        new ArrayList<>(
            command.subList(command.indexOf("hudi-utilities-bundle.jar") + 1, command.size()));
    arguments.addAll(
        List.of(
            "--spark-master", "local[2]", "--hoodie-conf", "hoodie.embed.timeline.server=false"));
    arguments.addAll(more);
    return arguments;
  }

  public Child run(List<String> more) {
    return Child.run(Host.STREAMER.process(List.of(), Host.STREAMER_CLASS, arguments(more)));
  }
}
