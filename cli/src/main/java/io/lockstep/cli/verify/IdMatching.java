package io.lockstep.cli.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.lockstep.core.parquet.Footer;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.schema.FileName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Matches a file's fields with columns as Iceberg does: by the file's IDs, or else by the name
 * mapping.
 */
final class IdMatching {
  private final Columns columns;
  private final @Nullable MappedFields mapping;
  private final Map<List<FileName>, ViewReader.Matching> known = new ConcurrentHashMap<>();
  private final AtomicInteger lastUnusedId = new AtomicInteger(Integer.MAX_VALUE / 2);

  IdMatching(Schema schema, @Nullable String mappingJson) {
    Map<Integer, Integer> sameIds =
        Maps.toMap(TypeUtil.indexById(schema.asStruct()).keySet(), id -> id);
    this.columns =
        new Columns(
            new Columns.Fields(schema),
            schema.highestFieldId(),
            Map.of(),
            sameIds,
            Set.of(),
            Set.of(),
            0);
    this.mapping =
        mappingJson == null ? null : NameMappingParser.fromJson(mappingJson).asMappedFields();
  }

  ViewReader.Matching of(Footer footer) {
    return known.computeIfAbsent(
        footer.layout(null, Columns.NONE).names(),
        names -> {
          boolean hasIds = names.stream().anyMatch(name -> name.writtenId() != null);
          return new ViewReader.Matching(
              new Schema(fields(names, columns.schema().asStruct(), hasIds, mapping)), columns);
        });
  }

  /** The file's names, each under the ID and type of the column that it is read as. */
  private List<NestedField> fields(
      List<FileName> names, Type.NestedType parent, boolean hasIds, @Nullable MappedFields mapped) {
    List<NestedField> fields = new ArrayList<>();
    for (FileName name : names) {
      Integer mappedId = mapped == null ? null : mapped.id(name.name());
      Integer id = hasIds ? name.writtenId() : mappedId;
      NestedField column = id == null ? null : parent.field(id);
      if (column == null) {
        fields.add(
            NestedField.optional(
                lastUnusedId.incrementAndGet(), name.name(), Types.StringType.get()));
      } else {
        MappedFields nested =
            mappedId == null ? null : requireNonNull(mapped).field(mappedId).nestedMapping();
        fields.add(
            NestedField.optional(
                column.fieldId(), name.name(), type(name, column.type(), hasIds, nested)));
      }
    }
    return fields;
  }

  private Type type(FileName name, Type type, boolean hasIds, @Nullable MappedFields mapped) {
    if (type.isPrimitiveType() || name.children().isEmpty()) {
      return type;
    }
    List<NestedField> parts = fields(name.children(), type.asNestedType(), hasIds, mapped);
    NestedField first = parts.get(0);
    if (type.isMapType()) {
      return Types.MapType.ofOptional(
          first.fieldId(), parts.get(1).fieldId(), first.type(), parts.get(1).type());
    }
    return type.isListType()
        ? Types.ListType.ofOptional(first.fieldId(), first.type())
        : StructType.of(parts);
  }
}
