package io.lockstep.delta;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The files of a Delta log: listed once, then kept up to date with what this process does. */
final class LogFolder {
  static final String LAST_CHECKPOINT = "_last_checkpoint";

  private static final Pattern NUMBERED = Pattern.compile("(\\d{20})\\..+");
  private static final Pattern COMPACTED =
      Pattern.compile("\\d{20}\\.(\\d{20})\\.compacted\\.json");

  private final String path;

  /** By the first version that each file speaks of, then by its name relative to the folder. */
  private final NavigableMap<Long, Map<String, FileInfo>> files = new TreeMap<>();

  /** Each commit's time: the file's, until the commit's own is known. */
  private final NavigableMap<Long, View.Version> commits = new TreeMap<>();

  private final NavigableMap<Long, Checkpoint> checkpoints = new TreeMap<>();
  private final Map<String, FileInfo> unnumbered = new HashMap<>();

  private LogFolder(String path) {
    this.path = path;
  }

  static LogFolder list(ViewContext context) throws IOException {
    LogFolder log = new LogFolder(context.root() + "/_delta_log");
    for (FileInfo file : context.storage().list(log.path)) {
      if (file.name().equals(Checkpoint.SIDECARS)) {
        context
            .storage()
            .list(log.pathOf(file.name()))
            .forEach(sidecar -> log.add(file.name() + "/" + sidecar.name(), sidecar));
      } else {
        log.add(file.name(), file);
      }
    }
    return log;
  }

  static String padded(long version) {
    return Strings.padStart(Long.toString(version), 20, '0');
  }

  static String commitName(long version) {
    return padded(version) + ".json";
  }

  static String compactedName(long first, long last) {
    return padded(first) + "." + padded(last) + ".compacted.json";
  }

  String path() {
    return path;
  }

  String pathOf(String name) {
    return path + "/" + name;
  }

  /** -1 if there is none. */
  long newestVersion() {
    return commits.isEmpty() ? -1 : commits.lastKey();
  }

  NavigableMap<Long, View.Version> commits() {
    return commits;
  }

  @Nullable FileInfo file(long version, String name) {
    return files.getOrDefault(version, Map.of()).get(name);
  }

  long sizeOf(Segment segment) {
    FileInfo file = file(segment.first(), segment.name());
    return file == null ? 0 : file.sizeBytes();
  }

  void written(String name, long sizeBytes) {
    add(name, new FileInfo(name, false, sizeBytes, System.currentTimeMillis()));
  }

  List<Integer> missingParts(Checkpoint checkpoint) {
    return IntStream.range(0, checkpoint.parts())
        .filter(part -> file(checkpoint.version(), checkpoint.partName(part)) == null)
        .boxed()
        .toList();
  }

  boolean isComplete(Checkpoint checkpoint) {
    return files.getOrDefault(checkpoint.version(), Map.of()).size() >= checkpoint.parts()
        && missingParts(checkpoint).isEmpty();
  }

  /** Whether readers can start from it. */
  boolean isVisible(Checkpoint checkpoint) {
    return checkpoint.sidecars()
        ? file(checkpoint.version(), checkpoint.manifestName()) != null
        : isComplete(checkpoint);
  }

  /** Whether every reader of a version, however early, could start from it. */
  boolean wasVisibleAt(Checkpoint checkpoint, long version) {
    FileInfo commit = file(version, commitName(version));
    return commit != null
        && isVisible(checkpoint)
        && requireNonNull(files.get(checkpoint.version())).values().stream()
            .allMatch(file -> file.modifiedMillis() <= commit.modifiedMillis());
  }

  /** The newest checkpoint between two versions, both included, that passes a test. */
  Optional<Checkpoint> newestCheckpoint(long first, long last, Predicate<Checkpoint> test) {
    return first > last
        ? Optional.empty()
        : checkpoints.subMap(first, true, last, true).descendingMap().values().stream()
            .filter(test)
            .findFirst();
  }

  /** The fewest commits and compactions that cover a range of versions, in order. */
  List<Segment> cover(long first, long last) {
    List<Segment> segments = new ArrayList<>();
    for (long next = first; next <= last; next = segments.get(segments.size() - 1).last() + 1) {
      Segment longest = new Segment(commitName(next), next, next);
      for (String name : files.getOrDefault(next, Map.of()).keySet()) {
        Matcher compacted = COMPACTED.matcher(name);
        long end = compacted.matches() ? Long.parseLong(compacted.group(1)) : next;
        if (end > longest.last() && end <= last) {
          longest = new Segment(name, next, end);
        }
      }
      segments.add(longest);
    }
    return segments;
  }

  /**
   * Forgets at most {@code limit} files of earlier versions, oldest first, and returns their names.
   */
  List<String> forgetBefore(long version, long limit) {
    List<String> names = new ArrayList<>();
    while (names.size() < limit && !files.headMap(version).isEmpty()) {
      Map.Entry<Long, Map<String, FileInfo>> oldest = files.firstEntry();
      commits.remove(oldest.getKey());
      checkpoints.remove(oldest.getKey());
      // In this order a checkpoint's manifest goes before its sidecars.
      List<String> some =
          oldest.getValue().keySet().stream().sorted().limit(limit - names.size()).toList();
      some.forEach(oldest.getValue()::remove);
      names.addAll(some);
      if (oldest.getValue().isEmpty()) {
        files.remove(oldest.getKey());
      }
    }
    return names;
  }

  /** Forgets the scratch files that crashed writes left, and returns their names. */
  List<String> forgetAbandoned() {
    List<String> names = List.copyOf(Maps.filterValues(unnumbered, Storages::isAbandoned).keySet());
    names.forEach(unnumbered::remove);
    return names;
  }

  /** Forgets a checkpoint that readers never saw, and returns its files' names. */
  List<String> forget(Checkpoint checkpoint) {
    checkpoints.remove(checkpoint.version());
    List<String> names =
        IntStream.range(0, checkpoint.parts()).mapToObj(checkpoint::partName).toList();
    names.forEach(requireNonNull(files.get(checkpoint.version()))::remove);
    return names;
  }

  private void add(String name, FileInfo file) {
    Optional<Checkpoint> checkpoint = Checkpoint.of(name);
    Matcher numbered = NUMBERED.matcher(name);
    if (checkpoint.isPresent() || numbered.matches()) {
      long version =
          checkpoint.map(Checkpoint::version).orElseGet(() -> Long.parseLong(numbered.group(1)));
      files.computeIfAbsent(version, key -> new HashMap<>()).put(name, file);
      checkpoint.ifPresent(found -> checkpoints.put(version, found));
      if (name.equals(commitName(version))) {
        commits.put(version, new View.Version(version, file.modifiedMillis()));
      }
    } else {
      unnumbered.put(name, file);
    }
  }

  /** A JSON file of the log, and the versions that it covers. */
  record Segment(String name, long first, long last) {}
}
