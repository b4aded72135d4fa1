package io.lockstep.core.schema;

import java.util.Set;
import org.apache.iceberg.Schema;

/**
 * A source's columns, under the source's own IDs. Every field is optional but a map's key.
 *
 * @param stableIds whether an ID follows its column through renames; if not, names identify columns
 * @param millis the timestamps that the source counts in milliseconds, whatever a file's label says
 * @param meta the names of the source's own bookkeeping columns
 */
public record SourceSchema(
    Schema schema, boolean stableIds, Set<Integer> millis, Set<String> meta) {}
