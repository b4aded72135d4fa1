package io.lockstep.it.views;

import io.lockstep.it.HudiTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks at the files under a table's base path. */
record TableFiles(Path base) {
  static TableFiles of(HudiTable table) {
    return new TableFiles(Path.of(table.basePath()));
  }

  /** The names of a view's stand-ins and delete files that are on disk. */
  List<String> own(String format) {
    Path folder = base.resolve(".hoodie/.lockstep").resolve(format);
    return all()
        .filter(file -> file.getParent().equals(folder))
        .map(file -> file.getFileName().toString())
        .toList();
  }

  /**
   * Leaves a broken file beside a partition's base file, as a task does that Spark gave up on, and
   * returns the sound one.
   */
  Path leaveTwin(String partition) throws IOException {
    Path file =
        all()
            .filter(
                path ->
                    path.getParent().equals(base.resolve(partition))
                        && path.toString().endsWith(".parquet"))
            .findAny()
            .orElseThrow();
    Files.writeString(
        file.resolveSibling(file.getFileName().toString().replaceFirst("_\\d+-", "_99-")),
        "cut short");
    return file;
  }

  /** A digest of each file that Hudi wrote. */
  Map<Path, Integer> hudis() {
    Pattern ours = Pattern.compile("(metadata|_delta_log|lockstepdv|\\.hoodie/\\.lockstep)/.*");
    return all()
        .filter(file -> !ours.matcher(base.relativize(file).toString()).matches())
        .collect(Collectors.toMap(file -> file, TableFiles::digest));
  }

  Stream<Path> all() {
    try (Stream<Path> files = Files.walk(base)) {
      return files.filter(Files::isRegularFile).toList().stream();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int digest(Path file) {
    try {
      return Arrays.hashCode(Files.readAllBytes(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
