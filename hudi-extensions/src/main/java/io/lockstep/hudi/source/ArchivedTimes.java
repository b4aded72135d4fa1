package io.lockstep.hudi.source;

import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.CompletionTimeQueryView;

/**
 * When archived instants completed. Only an uncleaned log from before a compaction raises the
 * question.
 */
final class ArchivedTimes {
  private final CompletionTimeQueryView view;

  ArchivedTimes(HudiTable table) {
    HoodieTableMetaClient client = HudiClients.open(table.environment(), table.config().basePath());
    this.view = client.getTableFormat().getTimelineFactory().createCompletionTimeQueryView(client);
  }

  synchronized String completionTime(String instant) {
    return view.getCompletionTime(instant).orElse(instant);
  }
}
