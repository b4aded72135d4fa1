package io.lockstep.core.parquet;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.lockstep.core.LockstepException;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.schema.FileName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** Which field of a file holds which column, and what would trip a reader of the file in place. */
public final class FileLayout {
  /**
   * Most files of a table share one layout. The columns and schema in a key compare by identity.
   */
  private static final Cache<Key, FileLayout> KNOWN =
      CacheBuilder.newBuilder().maximumSize(64).build();

  private final Columns columns;
  private final Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
  private final List<FileColumn> fields;
  private final List<FileName> names;
  private final List<Integer> absent = new ArrayList<>();

  private FileLayout(MessageType file, @Nullable Schema writtenAs, Columns columns) {
    this.columns = columns;
    this.fields =
        struct(file, writtenAs == null ? null : writtenAs.asStruct(), columns.schema().asStruct());
    this.names = fields.stream().map(FileColumn::toFileName).toList();
    findAbsent(columns.schema().asStruct(), fields);
  }

  /**
   * Matches a file's fields with {@code columns}.
   *
   * @param writtenAs the source's schema when it wrote the file, under its stable IDs; null to
   *     match by name
   */
  static FileLayout of(MessageType file, @Nullable Schema writtenAs, Columns columns) {
    return KNOWN
        .asMap()
        .computeIfAbsent(
            new Key(file, writtenAs, columns), key -> new FileLayout(file, writtenAs, columns));
  }

  public Set<Quirk> quirks() {
    return Collections.unmodifiableSet(quirks);
  }

  public List<FileName> names() {
    return names;
  }

  /** The IDs of the primitive columns, outside lists and maps, that the file lacks. */
  public List<Integer> absent() {
    return absent;
  }

  List<FileColumn> fields() {
    return fields;
  }

  private void findAbsent(StructType view, List<FileColumn> present) {
    Map<Integer, FileColumn> byId = new HashMap<>();
    present.stream()
        .filter(field -> field.column() != null)
        .forEach(field -> byId.put(requireNonNull(field.column()).fieldId(), field));
    for (NestedField column : view.fields()) {
      FileColumn field = byId.get(column.fieldId());
      if (column.type() instanceof StructType struct) {
        findAbsent(struct, field == null ? List.of() : field.children());
      } else if (field == null && column.type().isPrimitiveType()) {
        absent.add(column.fieldId());
      }
    }
  }

  private List<FileColumn> struct(
      GroupType file, @Nullable StructType writtenAs, @Nullable StructType view) {
    List<FileColumn> matched = new ArrayList<>();
    for (org.apache.parquet.schema.Type field : file.getFields()) {
      String name = field.getName();
      NestedField written = writtenAs == null ? null : writtenAs.field(name);
      NestedField namesake = view == null ? null : namesake(view, name);
      NestedField column = namesake;
      if (written != null && view != null) {
        column = view.field(columns.sourceIds().getOrDefault(written.fieldId(), Columns.ROOT));
      }
      if (column == null ? namesake != null : !column.name().equals(name)) {
        quirks.add(Quirk.RENAMED);
      }
      try {
        matched.add(match(name, field, written == null ? null : written.type(), column));
      } catch (LockstepException e) {
        if (written == null) {
          throw e;
        }
        // No change of type leads there: the source gave a dropped column's ID to a new one.
        quirks.add(Quirk.RENAMED);
        matched.add(match(name, field, null, null));
      }
    }
    return matched;
  }

  private static @Nullable NestedField namesake(StructType view, String name) {
    NestedField exact = view.field(name);
    return exact != null ? exact : view.caseInsensitiveField(name);
  }

  private FileColumn match(
      String name,
      org.apache.parquet.schema.Type file,
      @Nullable Type writtenAs,
      @Nullable NestedField column) {
    if (file.isPrimitive()) {
      Leaf leaf = null;
      if (column != null) {
        leaf = Leaf.of(file.asPrimitiveType(), column, columns.millis().contains(column.fieldId()));
        quirks.addAll(leaf.quirks());
      }
      return new FileColumn(name, file, column, List.of(), leaf);
    }
    GroupType group = file.asGroupType();
    Type.TypeID shape = shape(group);
    if (column != null && column.type().typeId() != shape) {
      throw new LockstepException(
          "Cannot publish column `%s`: a file holds it as a %s, but the table says %s. Rewrite the older files."
              .formatted(column.name(), shape.name().toLowerCase(Locale.ROOT), column.type()));
    }
    Type written = writtenAs != null && writtenAs.typeId() == shape ? writtenAs : null;
    if (shape != Type.TypeID.STRUCT) {
      return new FileColumn(name, file, column, parts(group, shape, written, column), null);
    }
    if (group.getLogicalTypeAnnotation() != null && column != null) {
      quirks.add(Quirk.RETYPED); // A variant, which is shown as its two binary fields.
    }
    List<FileColumn> children =
        struct(
            group,
            written == null ? null : written.asStructType(),
            column == null ? null : column.type().asStructType());
    return new FileColumn(name, file, column, children, null);
  }

  private List<FileColumn> parts(
      GroupType group, Type.TypeID shape, @Nullable Type writtenAs, @Nullable NestedField column) {
    boolean list = shape == Type.TypeID.LIST;
    List<org.apache.parquet.schema.Type> parts =
        list
            ? List.of(ParquetSchemaUtil.determineListElementType(group))
            : group.getType(0).asGroupType().getFields();
    if (column != null && parts.get(0).isRepetition(Repetition.REPEATED)) {
      quirks.add(Quirk.TWO_LEVEL_LIST);
    }
    List<String> partNames = list ? List.of("element") : List.of("key", "value");
    List<FileColumn> matched = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      matched.add(
          match(
              partNames.get(i),
              parts.get(i),
              writtenAs == null ? null : writtenAs.asNestedType().fields().get(i).type(),
              column == null ? null : column.type().asNestedType().fields().get(i)));
    }
    return matched;
  }

  private static Type.TypeID shape(GroupType group) {
    LogicalTypeAnnotation label = group.getLogicalTypeAnnotation();
    if (label instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
      return Type.TypeID.LIST;
    }
    boolean map =
        label instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
            || label instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
    return map ? Type.TypeID.MAP : Type.TypeID.STRUCT;
  }

  private record Key(MessageType file, @Nullable Schema writtenAs, Columns columns) {
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that
          && columns == that.columns
          && writtenAs == that.writtenAs
          && file.equals(that.file);
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(columns) + file.getFieldCount();
    }
  }
}
