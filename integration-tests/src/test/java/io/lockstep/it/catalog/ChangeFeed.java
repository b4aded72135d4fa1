package io.lockstep.it.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** Files of changed and deleted trips, in the folder of the manual's pipeline. */
final class ChangeFeed {
  /** More than one file holds, and less than two. */
  static final String ONE_FILE_BYTES = "4000";

  private static final int KEYS = 600;
  private static final int CHANGES_PER_FILE = 30;
  private static final List<String> CITIES = List.of("Oslo", "New York", "Pune");

  private final Path folder;
  private final Random random = new Random(1);
  private boolean hasTips;
  private int files;

  ChangeFeed(Path folder) throws IOException {
    this.folder = folder;
    Files.createDirectories(folder.resolve("in"));
  }

  /** Adds files, and returns the {@code ts} of the last. The first row of each is never deleted. */
  long add(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      files++;
      String rows =
          random.ints(1, KEYS).distinct().limit(CHANGES_PER_FILE).boxed().toList().stream()
              .map(id -> row(id, random.nextInt(10) == 0))
              .collect(Collectors.joining());
      Path file = Files.writeString(folder.resolve("next"), row(0, false) + rows);
      Files.setLastModifiedTime(file, FileTime.fromMillis(files * 1000L));
      Files.move(file, folder.resolve("in/" + files + ".json"));
    }
    return files;
  }

  /** Takes effect when Streamer is next started. */
  void addTipColumn() throws IOException {
    Path schema = folder.resolve("trip.avsc");
    String tip = ", {\"name\": \"tip\", \"type\": [\"null\", \"int\"], \"default\": null}";
    Files.writeString(schema, Files.readString(schema).replace("\n  ]", tip + "]"));
    hasTips = true;
  }

  private String row(int id, boolean deleted) {
    return "{\"id\": %d, \"city\": \"%s\", \"fare\": %d.5, \"ts\": %d, \"_hoodie_is_deleted\": %b%s}\n"
        .formatted(
            id,
            CITIES.get(id % CITIES.size()),
            random.nextInt(100),
            files,
            deleted,
            hasTips ? ", \"tip\": " + random.nextInt(9) : "");
  }
}
