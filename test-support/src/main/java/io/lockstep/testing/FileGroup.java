package io.lockstep.testing;

import io.lockstep.testing.Timeline.Action;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One file group of a synthetic table: the writes whose files are on disk, oldest first. */
final class FileGroup {
  final int number;
  final int partition;

  /** Replaced on each change: a million growable lists would weigh on the benchmark's heap. */
  List<Action> writes = List.of();

  @Nullable Action replacedBy;

  FileGroup(int number, int partition) {
    this.number = number;
    this.partition = partition;
  }

  void add(Action write) {
    writes =
        writes.isEmpty()
            ? List.of(write)
            : Stream.concat(writes.stream(), Stream.of(write)).toList();
  }

  void remove(Action write) {
    writes = writes.stream().filter(other -> !other.equals(write)).toList();
  }

  /** The write whose file a snapshot query reads, if any. */
  @Nullable Action current() {
    if (replacedBy != null && replacedBy.isCompleted()) {
      return null;
    }
    for (int i = writes.size() - 1; i >= 0; i--) {
      if (writes.get(i).isCompleted()) {
        return writes.get(i);
      }
    }
    return null;
  }

  String partitionPath() {
    return DataFiles.partition(partition);
  }

  String fileName(Action write) {
    return DataFiles.fileName(number, write.time);
  }

  String relativePath(Action write) {
    return partitionPath() + "/" + fileName(write);
  }
}
