package io.lockstep.core.view;

import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One try at writing a version. Its files carry both numbers in their names, so what a crash left
 * behind can be told from a listing alone.
 */
public final class Attempt {
  private static final Pattern NAME =
      Pattern.compile("(\\d+)-([0-9a-f]+)-\\d+-([a-z0-9_]+)\\.\\w+");

  private final long version;
  private final long id = UUID.randomUUID().getLeastSignificantBits() & Long.MAX_VALUE;
  private final AtomicInteger files = new AtomicInteger();

  public Attempt(long version) {
    this.version = version;
  }

  public long version() {
    return version;
  }

  /** Random and positive. */
  public long id() {
    return id;
  }

  public boolean hasFiles() {
    return files.get() > 0;
  }

  public int nextFileNumber() {
    return files.getAndIncrement();
  }

  /**
   * A file name that was never used. The label is in lower-case letters, digits and underscores.
   */
  public String newName(String label, String extension) {
    return version
        + "-"
        + Long.toHexString(id)
        + "-"
        + nextFileNumber()
        + "-"
        + label
        + "."
        + extension;
  }

  /** The version that a file named by {@link #newName} was written for. */
  public static long versionOf(String name) {
    return Long.parseLong(name.substring(0, name.indexOf('-')));
  }

  public static String labelOf(String name) {
    return name.substring(name.lastIndexOf('-') + 1, name.lastIndexOf('.'));
  }

  /** The files in a folder that {@link #newName} named. */
  public static List<File> list(Storage storage, String folder) throws IOException {
    List<File> found = new ArrayList<>();
    for (FileInfo file : storage.list(folder)) {
      Matcher name = NAME.matcher(file.name());
      if (name.matches()) {
        found.add(
            new File(
                folder + "/" + file.name(),
                Long.parseLong(name.group(1)),
                Long.parseLong(name.group(2), 16),
                file.modifiedMillis()));
      }
    }
    return found;
  }

  /** A file that some attempt wrote. */
  public record File(String path, long version, long attemptId, long modifiedMillis) {}
}
