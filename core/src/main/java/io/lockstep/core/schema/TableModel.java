package io.lockstep.core.schema;

import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * The columns and partitioning of a view.
 *
 * @param partitionedBy the columns that the source says it is partitioned by
 * @param partitions what is published of that: the fields whose value is one for a whole file
 */
public record TableModel(Columns columns, List<String> partitionedBy, List<Partition> partitions)
    implements Serializable {
  public static TableModel of(Columns columns) {
    return new TableModel(columns, List.of(), List.of());
  }

  public TableModel with(Columns changed) {
    return changed.equals(columns) ? this : new TableModel(changed, partitionedBy, partitions);
  }

  public TableModel without(Partition partition) {
    List<Partition> rest = partitions.stream().filter(other -> !other.equals(partition)).toList();
    return new TableModel(columns, partitionedBy, rest);
  }

  public NestedField column(Partition partition) {
    return columns.schema().asStruct().field(partition.column());
  }

  /** Whether a file's partition values mean the same in both models. */
  public boolean partitionsLike(TableModel other) {
    return partitions.equals(other.partitions)
        && partitions.stream()
            .allMatch(
                p ->
                    column(p).fieldId() == other.column(p).fieldId()
                        && column(p).type().equals(other.column(p).type()));
  }

  /** The columns as readers see them, with the IDs of {@link #columns}. */
  public Schema presented(Settings settings) {
    boolean hideMeta = settings.get(Setting.HIDE_META_COLUMNS);
    List<NestedField> shown =
        columns.schema().columns().stream()
            .filter(field -> !(hideMeta && columns.meta().contains(field.name())))
            .toList();
    return new Schema(settings.get(Setting.LOWERCASE_COLUMNS) ? lowerCase(shown) : shown);
  }

  /** The presented names of the identity partitions. */
  public List<String> identityColumns(Schema presented) {
    return partitions.stream()
        .filter(partition -> partition.transform() == Partition.Transform.IDENTITY)
        .map(partition -> presented.findField(column(partition).fieldId()).name())
        .toList();
  }

  private static List<NestedField> lowerCase(List<NestedField> fields) {
    Map<String, String> originals = new HashMap<>();
    List<NestedField> result = new ArrayList<>();
    for (NestedField field : fields) {
      String name = field.name().toLowerCase(Locale.ROOT);
      String other = originals.put(name, field.name());
      if (other != null) {
        throw new ConfigException(
            "Cannot lower-case the column names: `%s` and `%s` would collide. Rename one, or set %s=false."
                .formatted(other, field.name(), Setting.LOWERCASE_COLUMNS.key()));
      }
      result.add(NestedField.from(field).withName(name).ofType(lowerCase(field.type())).build());
    }
    return result;
  }

  private static Type lowerCase(Type type) {
    if (type instanceof Types.ListType list) {
      return Types.ListType.ofOptional(list.elementId(), lowerCase(list.elementType()));
    } else if (type instanceof Types.MapType map) {
      return Types.MapType.ofOptional(
          map.keyId(), map.valueId(), map.keyType(), lowerCase(map.valueType()));
    }
    return type instanceof StructType struct ? StructType.of(lowerCase(struct.fields())) : type;
  }
}
