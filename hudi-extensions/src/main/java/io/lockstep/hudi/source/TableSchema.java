package io.lockstep.hudi.source;

import java.util.LinkedHashSet;
import java.util.Set;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import io.lockstep.core.Json;
import io.lockstep.core.schema.SourceSchema;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
/**
 * A table's schema as its snapshot query has it.
 *
 * @param avro as a commit has it, without meta columns or dropped partition columns
 * @param internal the same with Hudi's field IDs; empty without schema-on-read
 * @param folderColumns the partition columns that only the folders hold
 */
record TableSchema(String avro, String internal, boolean hasMetaColumns, List<String> folderColumns) implements Serializable {
  private static final Cache<TableSchema, SourceSchema> CONVERTED = CacheBuilder.newBuilder().maximumSize(1_000).softValues().build();

  /** The schema of the newest of some writes that has one, or else the one the table was made with. */
  static Optional<TableSchema> after(HudiTable table, List<HudiInstant> writes) throws IOException {
    TableConfig config = table.config();
    List<String> folderColumns = config.dropsPartitionColumns() ? config.partitionFields() : List.of();
    for (HudiInstant write : Lists.reverse(writes)) {
      Commit commit = table.files().commit(write);
      if (!commit.avroSchema().isEmpty()) {
        return Optional.of(new TableSchema(commit.avroSchema(), commit.internalSchema(), config.hasMetaColumns(), folderColumns));
      }
    }
    String created = config.get("hoodie.table.create.schema");
    if (created.isEmpty() && !writes.isEmpty()) {
      created = MergeSetup.schemaOfDataFiles(table.environment(), config.basePath());
    }
    return created.isEmpty() ? Optional.empty() : Optional.of(new TableSchema(created, "", config.hasMetaColumns(), folderColumns));
  }

  SourceSchema converted() {
    return CONVERTED.asMap().computeIfAbsent(this, key -> AvroSchemas.convert(complete(), internal.isEmpty() ? null : SchemaHistory.parse(Json.read(internal, JsonNode.class))));
  }

  /** With the meta columns first, and a string for each folder column that the commit left out. */
  org.apache.avro.Schema complete() {
    org.apache.avro.Schema stored = AvroSchemas.parse(avro);
    Set<String> fields = new LinkedHashSet<>(hasMetaColumns ? AvroSchemas.META_COLUMNS : List.of());
    AvroSchemas.names(stored).stream().filter(name -> !AvroSchemas.META_COLUMNS.contains(name)).forEach(fields::add);
    fields.addAll(folderColumns);
return AvroSchemas.withFields(stored, fields);
  }
}
