package io.lockstep.cli.config;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Spelling;
import io.lockstep.core.schema.Partition;
import io.lockstep.core.schema.SourceSchema;
import io.lockstep.core.source.Backlog;
import io.lockstep.core.source.SourceTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * XTable's {@code partitionSpec}. Lockstep reads the partitioning from the table, so this is only
 * checked.
 *
 * @param place where it was written, for messages
 */
public record PartitionClaim(String place, List<Partition> fields) {
  private static final Map<String, Partition.Transform> TYPES =
      Maps.uniqueIndex(
          List.of(Partition.Transform.values()),
          transform -> transform == Partition.Transform.IDENTITY ? "VALUE" : transform.name());

  /** Parses a list of {@code path:type} or {@code path:type:format}. */
  static PartitionClaim parse(Yaml spec) {
    List<Partition> fields = new ArrayList<>();
    for (String field : spec.words()) {
      List<String> parts = Splitter.on(':').trimResults().limit(3).splitToList(field);
      if (parts.size() < 2) {
        throw spec.refuse(
            "'%s' has no type. Write %s:VALUE, or leave partitionSpec out."
                .formatted(field, field));
      }
      Partition.Transform transform = TYPES.get(parts.get(1).toUpperCase(Locale.ROOT));
      if (transform == null) {
        throw spec.refuse(Spelling.unknown("partition type", parts.get(1), TYPES.keySet()));
      }
      fields.add(new Partition(parts.get(0), transform));
    }
    return new PartitionClaim(spec.place(), fields);
  }

  void check(SourceTable table) throws IOException {
    Backlog backlog = table.since(null);
    List<String> claimed = Lists.transform(fields, Partition::column);
    List<String> actual = backlog.partitionedBy();
    if (!String.join(",", claimed).equalsIgnoreCase(String.join(",", actual))) {
      throw mismatch(
          "names "
              + claimed
              + ", but the table is "
              + (actual.isEmpty() ? "not partitioned" : "partitioned by " + actual));
    }
    SourceSchema schema =
        fields.stream().anyMatch(PartitionClaim::isTimed) ? backlog.schema(0) : null;
    for (Partition found :
        schema == null ? List.<Partition>of() : backlog.partitions(schema.schema())) {
      for (Partition field : fields) {
        if (field.column().equalsIgnoreCase(found.column())
            && isTimed(field)
            && isTimed(found)
            && field.transform() != found.transform()) {
          throw mismatch(
              "says %s for %s, but the table's folders go by %s"
                  .formatted(field.transform(), field.column(), found.transform()));
        }
      }
    }
  }

  private static boolean isTimed(Partition field) {
    return field.transform() != Partition.Transform.IDENTITY;
  }

  private ConfigException mismatch(String what) {
    return new ConfigException(
        "%s: partitionSpec %s. Correct it or leave it out: Lockstep reads the partitioning from the table."
            .formatted(place, what));
  }
}
