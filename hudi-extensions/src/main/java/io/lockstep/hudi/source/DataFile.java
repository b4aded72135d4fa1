package io.lockstep.hudi.source;

import com.google.common.base.Splitter;
import java.io.Serializable;
import java.util.Comparator;
import java.util.regex.Pattern;

/**
 * A base or log file, as its name describes it.
 *
 * @param partition its folder, relative to the base path
 */
record DataFile(String partition, String name, long sizeBytes) implements Serializable {
  static final Comparator<DataFile> BY_AGE =
      Comparator.comparing(DataFile::instant).thenComparing(DataFile::name);

  private static final Pattern LOG = Pattern.compile("\\.[^_]+_\\d+\\.log\\.\\d+(_[\\d-]+)?");
  private static final Pattern BASE =
      Pattern.compile("[^._][^_]*_[^_]+_\\d+\\.(parquet|orc|hfile|lance)");

  /** The file at a path relative to the base path. */
  static DataFile at(String path, long sizeBytes) {
    int slash = path.lastIndexOf('/');
    return new DataFile(
        normalize(path.substring(0, slash + 1)), path.substring(slash + 1), sizeBytes);
  }

  /** A partition's path as a listing would give it. */
  static String normalize(String partition) {
    return String.join("/", Splitter.on('/').omitEmptyStrings().split(partition));
  }

  static String key(String partition, String fileId) {
    return partition + "/" + fileId;
  }

  /** Whether the name is of a file that holds the table's rows, not of a change feed or a stray. */
  boolean holdsRows() {
    return (isLog() ? LOG : BASE).matcher(name).matches();
  }

  boolean hasFixedId() {
    return name.contains("-0000-0000-0000-000000000000-");
  }

  boolean isLog() {
    return name.startsWith(".");
  }

  /** Its file group's. */
  String key() {
    return key(partition, name.substring(isLog() ? 1 : 0, name.indexOf('_')));
  }

  /** The instant that wrote it; for a log file before table version 8, its base file's. */
  String instant() {
    int start = (isLog() ? name.indexOf('_') : name.lastIndexOf('_')) + 1;
    return name.substring(start, name.indexOf('.', start));
  }

  String path() {
    return partition.isEmpty() ? name : partition + "/" + name;
  }
}
