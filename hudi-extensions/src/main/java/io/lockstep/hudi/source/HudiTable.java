package io.lockstep.hudi.source;

import com.google.common.base.Strings;
import io.lockstep.core.Json;
import io.lockstep.core.run.Environment;
import io.lockstep.core.source.Backlog;
import io.lockstep.core.source.SourceTable;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Hudi table at one moment. */
record HudiTable(
    Environment environment,
    TableConfig config,
    WriterProperties writer,
    Timeline timeline,
    TimelineFiles files)
    implements SourceTable {
  HudiTable(
      Environment environment, TableConfig config, WriterProperties writer, Timeline timeline) {
    this(
        environment,
        config,
        writer,
        timeline,
        new TimelineFiles(environment, config.timelinePath()));
  }

  @Override
  public String name() {
    return config.get("hoodie.table.name");
  }

  @Override
  public @Nullable String database() {
    String stored = config.get("hoodie.database.name");
    return Strings.emptyToNull(
        stored.isEmpty() ? writer.get("hoodie.datasource.hive_sync.database") : stored);
  }

  /** Hudi 0.14 and 0.15 look into every folder that is not inside a partition. */
  @Override
  public boolean parsesForeignParquetNames() {
    return config.version() < 8 && !config.partitionFields().isEmpty();
  }

  @Override
  public Set<String> savepoints() {
    return timeline.savepoints();
  }

  @Override
  public List<String> pendingWork() {
    return Stream.concat(timeline.writes().values().stream(), timeline.cleans().values().stream())
        .filter(instant -> !instant.completed())
        .map(instant -> instant.action() + " " + instant.time())
        .toList();
  }

  @Override
  public Backlog since(@Nullable String cursor) {
    return new HudiBacklog(this, cursor == null ? null : Json.read(cursor, Cursor.class));
  }
}
