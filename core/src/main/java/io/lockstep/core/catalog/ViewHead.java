package io.lockstep.core.catalog;

import java.util.List;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The newest version of a view, as a catalog needs to know it.
 *
 * @param format ICEBERG or DELTA
 * @param tableId the view's own identity: Iceberg's table UUID, or Delta's table ID
 * @param version N of Iceberg's vN.metadata.json, or the Delta version
 * @param location Iceberg's location, which holds none of the source's files, or Delta's table root
 * @param metadataLocation Iceberg's metadata file; null for Delta
 * @param schema the columns as readers see them, with comments as field docs
 * @param partitionColumns the columns that are identity partitions, in order
 * @param sourceDatabase the source table's database, if it has one
 */
public record ViewHead(
    String format,
    String tableId,
    long version,
    String location,
    @Nullable String metadataLocation,
    Schema schema,
    List<String> partitionColumns,
    @Nullable String sourceDatabase,
    String sourceName) {}
