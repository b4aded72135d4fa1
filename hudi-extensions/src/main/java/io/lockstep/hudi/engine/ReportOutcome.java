package io.lockstep.hudi.engine;

import com.google.common.base.Throwables;
import io.lockstep.core.LockstepException;
import io.lockstep.core.sync.ReleasedException;
import io.lockstep.core.sync.SyncReport;
import io.lockstep.core.sync.ViewReport;
import io.lockstep.hudi.host.Engine;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A sync's report, in the terms that the hooks know. */
record ReportOutcome(SyncReport report) implements Engine.Outcome {
  /**
   * A sync that found nothing to do leaves the costs of the last one standing, since with two hooks
   * on it follows every commit.
   */
  @Override
  public Map<String, Long> gauges() {
    Map<String, Long> gauges = new HashMap<>();
    gauges.put("failures", (long) report.failures().size());
    boolean worked = !report.failures().isEmpty();
    for (ViewReport view : report.views()) {
      String prefix = view.format().toLowerCase(Locale.ROOT) + ".";
      gauges.put(prefix + "lagCommits", (long) view.lagCommits());
      gauges.put(prefix + "lagMillis", view.lagMillis());
      if (view.commitsPublished() > 0) {
        worked = true;
        gauges.put(prefix + "commitsPublished", (long) view.commitsPublished());
        gauges.put(prefix + "filesAdded", view.filesAdded());
        gauges.put(prefix + "filesRemoved", view.filesRemoved());
      }
    }
    if (worked) {
      gauges.put("durationMillis", report.durationMillis());
      gauges.put("requests", report.requests());
    }
    return gauges;
  }

  @Override
  public Optional<RuntimeException> failure() {
    try {
      report.throwIfFailed();
      return Optional.empty();
    } catch (LockstepException e) {
      return Optional.of(e);
    }
  }

  @Override
  public boolean isReleased() {
    return report.failures().stream()
        .flatMap(failure -> Throwables.getCausalChain(failure.cause()).stream())
        .anyMatch(ReleasedException.class::isInstance);
  }
}
