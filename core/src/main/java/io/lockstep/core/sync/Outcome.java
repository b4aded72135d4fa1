package io.lockstep.core.sync;

import io.lockstep.core.LockstepException;
import io.lockstep.core.catalog.CatalogFollower;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.source.Backlog;
import io.lockstep.core.view.Target;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What one sync has done to one target so far, over all its tries. */
final class Outcome {
  final Target target;
  final Map<String, Failure> catalogFailures = new ConcurrentHashMap<>();
  volatile @Nullable Throwable failure;

  /** Whether to publish all waiting commits as one, since an earlier one was refused. */
  volatile boolean joinsCommits;

  private String commit = "";
  private int commitsPublished;
  private long filesAdded;
  private long filesRemoved;
  private List<Backlog.Step> waiting = List.of();

  Outcome(Target target) {
    this.target = target;
  }

  /** Work that may fail. */
  interface Work {
    void run() throws IOException;
  }

  /** Runs work for this target alone, whose failure must not stop the others. */
  void attempt(Work work) {
    try {
      work.run();
    } catch (IOException | RuntimeException | LinkageError e) {
      failure = e;
    }
  }

  /** Runs work for one of this target's catalogs, whose failure must stop nothing else. */
  void attemptCatalog(CatalogFollower catalog, Work work) {
    try {
      work.run();
      catalogFailures.remove(catalog.name());
    } catch (IOException | RuntimeException | LinkageError e) {
      failCatalog(catalog.name(), e);
    }
  }

  void failCatalog(String name, Throwable cause) {
    catalogFailures.put(name, new Failure("catalog " + name, cause));
  }

  void stands(@Nullable ViewState state, List<Backlog.Step> stepsWaiting) {
    commit = state == null ? "" : state.commit();
    waiting = stepsWaiting;
  }

  void published(long added, long removed) {
    commitsPublished++;
    filesAdded += added;
    filesRemoved += removed;
  }

  /** Whether the commit that was refused has successors, which may have cured it. Asks once. */
  boolean tryJoining() {
    boolean worthIt =
        !joinsCommits
            && waiting.size() > 1
            && failure instanceof LockstepException
            && !(failure instanceof ConfigException)
            && !Tasks.isStall(failure);
    joinsCommits |= worthIt;
    return worthIt;
  }

  boolean hasPublished() {
    return commitsPublished > 0;
  }

  ViewReport report() {
    int lag = waiting.stream().mapToInt(Backlog.Step::commits).sum();
    long lagMillis =
        lag == 0 ? 0 : Math.max(0, System.currentTimeMillis() - waiting.get(0).completedAtMillis());
    return new ViewReport(
        target.format(), commit, commitsPublished, filesAdded, filesRemoved, lag, lagMillis);
  }

  List<Failure> failures() {
    List<Failure> all = new ArrayList<>(catalogFailures.values());
    Throwable own = failure;
    if (own != null) {
      all.add(0, new Failure(target.format(), own));
    }
    return all;
  }
}
