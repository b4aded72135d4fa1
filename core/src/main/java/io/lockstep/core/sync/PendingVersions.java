package io.lockstep.core.sync;

import static java.util.Objects.requireNonNull;

import io.lockstep.core.run.Tasks;
import java.io.Closeable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The versions that a lane is writing side by side, one for each view. */
final class PendingVersions implements Closeable {
  private final Tasks tasks;
  private final Map<OpenView, PendingVersion> versions = new LinkedHashMap<>();

  PendingVersions(Tasks tasks) {
    this.tasks = tasks;
  }

  void add(PendingVersion version) {
    versions.put(version.open, version);
  }

  List<PendingVersion> sound() {
    return versions.values().stream().filter(version -> version.open.isSound()).toList();
  }

  void each(Tasks.Action<PendingVersion> action) {
    OpenView.each(
        tasks, versions.keySet(), open -> action.accept(requireNonNull(versions.get(open))));
  }

  @Override
  public void close() {
    versions.values().forEach(PendingVersion::close);
  }
}
