package io.lockstep.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual, from which tests take what they run. */
public record Manual(Path file, String text) {
  public static final Path ROOT =
      Path.of(System.getProperty("lockstep.root", "..")).toAbsolutePath().normalize();

  private static final Pattern SPAN = Pattern.compile("`([^`\\n]+)`");

  /** By its path in the checkout. */
  public static Manual page(String path) {
    try {
      return new Manual(ROOT.resolve(path), Files.readString(ROOT.resolve(path)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The README and all that is under {@code docs}. */
  public static List<Manual> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of("README.md"), docs.map(Path::toString).sorted())
          .filter(path -> path.endsWith(".md"))
          .map(Manual::page)
          .toList();
    }
  }

  /**
   * The words of each line of code that starts so, with its continuations and without its comment.
   */
  public List<List<String>> commands(String start) {
    return text.replace("\\\n", " ")
        .lines()
        .map(line -> line.replaceFirst(" #.*", "").strip())
        .filter(line -> line.startsWith(start))
        .map(line -> List.of(line.split(" +", -1)))
        .toList();
  }

  /** What stands between backticks. */
  public List<String> spans() {
    return SPAN.matcher(text).results().map(span -> span.group(1)).toList();
  }

  /** The rows of the table whose header starts with these cells. */
  public List<List<String>> table(String header) {
    return text.lines()
        .dropWhile(line -> !line.startsWith("| " + header + " |"))
        .takeWhile(line -> line.startsWith("|"))
        .skip(2)
        .map(line -> List.of(line.substring(2).split(" *\\| *", -1)))
        .toList();
  }

  /** What stands between backticks in one column of a {@link #table}. */
  public List<String> spans(String header, int column) {
    return table(header).stream()
        .flatMap(row -> new Manual(file, row.get(column)).spans().stream())
        .toList();
  }

  @Override
  public String toString() {
    return ROOT.relativize(file).toString();
  }
}
