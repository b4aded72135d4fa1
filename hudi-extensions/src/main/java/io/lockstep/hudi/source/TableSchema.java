package io.lockstep.hudi.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import io.lockstep.core.Json;
import io.lockstep.core.schema.SourceSchema;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A table's schema as its snapshot query has it.
 *
 * @param avro as a commit has it, perhaps without meta columns or dropped partition columns
 * @param internal the same with Hudi's field IDs; empty without schema-on-read
 * @param folderColumns the partition columns that only the folders hold
 * @param declared the types that timestamp partition columns were created with. Spark SQL reads
 *     such a column as text, so its UPDATE and DELETE commit a schema that calls a number a string.
 */
record TableSchema(
    String avro,
    String internal,
    boolean hasMetaColumns,
    List<String> folderColumns,
    Map<String, Type> declared)
    implements Serializable {
  private static final Cache<TableSchema, SourceSchema> CONVERTED =
      CacheBuilder.newBuilder().maximumSize(1_000).softValues().build();

  /**
   * The schema of the newest of some writes that has one, or else the one the table was made with.
   */
  static Optional<TableSchema> after(HudiTable table, List<HudiInstant> writes) throws IOException {
    for (HudiInstant write : Lists.reverse(writes)) {
      Commit commit = table.files().commit(write);
      if (!commit.avroSchema().isEmpty()) {
        return Optional.of(of(table, commit.avroSchema(), ifHudiReadsIt(commit.internalSchema())));
      }
    }
    String created = table.config().createSchema();
    if (created.isEmpty() && !writes.isEmpty()) {
      created = HudiClients.schemaOfDataFiles(table.environment(), table.config().basePath());
    }
    return created.isEmpty() ? Optional.empty() : Optional.of(of(table, created, ""));
  }

  SourceSchema converted() {
    return CONVERTED.asMap().computeIfAbsent(this, TableSchema::convert);
  }

  /** With the meta columns first, and a string for each folder column that the commit left out. */
  org.apache.avro.Schema complete() {
    org.apache.avro.Schema stored = AvroSchemas.parse(avro);
    Set<String> fields = new LinkedHashSet<>(hasMetaColumns ? AvroSchemas.META_COLUMNS : List.of());
    AvroSchemas.names(stored).stream()
        .filter(name -> !AvroSchemas.META_COLUMNS.contains(name))
        .forEach(fields::add);
    fields.addAll(folderColumns);
    return AvroSchemas.withFields(stored, fields);
  }

  /**
   * Hudi cannot parse some types that it writes there, such as a local timestamp. Its readers and
   * writers then go by name, and a later ALTER TABLE numbers the columns afresh.
   */
  private static String ifHudiReadsIt(String internalSchema) {
    try {
      return internalSchema.isEmpty() || SerDeHelper.fromJson(internalSchema).isEmpty()
          ? ""
          : internalSchema;
    } catch (IllegalArgumentException e) {
      return "";
    }
  }

  private static TableSchema of(HudiTable table, String avro, String internal) {
    TableConfig config = table.config();
    List<String> timestamps = new Partitioning(config, table.writer()).timestampFields();
    Map<String, Type> declared = new HashMap<>();
    if (!timestamps.isEmpty() && !config.createSchema().isEmpty()) {
      AvroSchemas.convert(AvroSchemas.parse(config.createSchema()), null)
          .schema()
          .columns()
          .stream()
          .filter(column -> timestamps.contains(column.name()))
          .filter(
              column ->
                  column.type().typeId() == Type.TypeID.LONG
                      || column.type().typeId() == Type.TypeID.INTEGER)
          .forEach(column -> declared.put(column.name(), column.type()));
    }
    return new TableSchema(
        avro,
        internal,
        config.hasMetaColumns(),
        config.dropsPartitionColumns() ? config.partitionFields() : List.of(),
        declared);
  }

  private SourceSchema convert() {
    SourceSchema stored =
        AvroSchemas.convert(
            complete(),
            internal.isEmpty() ? null : SchemaHistory.parse(Json.read(internal, JsonNode.class)));
    List<NestedField> columns = new ArrayList<>(stored.schema().columns());
    columns.replaceAll(
        column ->
            column.type().typeId() == Type.TypeID.STRING && declared.containsKey(column.name())
                ? NestedField.optional(
                    column.fieldId(), column.name(), declared.get(column.name()), column.doc())
                : column);
    return new SourceSchema(
        new Schema(columns), stored.stableIds(), stored.millis(), stored.meta());
  }
}
