package io.lockstep.hudi.source;

import com.google.common.collect.Maps;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The few of a writer's properties that say something which the table itself does not store. */
record WriterProperties(Map<String, String> values) implements Serializable {
  private static final List<String> PREFIXES =
      List.of(
          HudiTables.HOST_VERSION,
          "hoodie.datasource.write.partitionpath.field",
          "hoodie.datasource.hive_sync.database",
          "hoodie.keygen.timebased.",
          "hoodie.deltastreamer.keygen.timebased.",
          "hoodie.write.record.merge.",
          "hoodie.datasource.write.record.merger.impls",
          "hoodie.payload.",
          "hoodie.memory.merge.max.size",
          "hoodie.memory.spillable.map.path");

  static WriterProperties of(Map<String, String> all) {
    return new WriterProperties(
        new HashMap<>(Maps.filterKeys(all, key -> PREFIXES.stream().anyMatch(key::startsWith))));
  }

  String get(String key) {
    return values.getOrDefault(key, "").strip();
  }
}
