package io.lockstep.core.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Gives each column of a source's new schema its field ID: the one it had, or a new one. */
final class Evolution {
  private final Columns before;
  private final SourceSchema source;
  private final NameBook book;
  private final Map<Integer, Integer> sourceIds = new TreeMap<>();
  private final Set<Integer> millis = new TreeSet<>();
  private boolean unsettlesFiles;

  Evolution(Columns before, SourceSchema source) {
    this.before = before;
    this.source = source;
    this.book = new NameBook(before);
    if (source.stableIds()) {
      sourceIds.putAll(before.sourceIds());
    }
    this.unsettlesFiles = !source.stableIds() && !before.sourceIds().isEmpty();
  }

  Columns result() {
    Schema schema = new Schema(fields(Columns.ROOT, source.schema().columns()));
    return new Columns(
        new Columns.Fields(schema),
        book.lastId(),
        book.names(),
        sourceIds,
        millis,
        source.meta(),
        before.era() + (unsettlesFiles ? 1 : 0));
  }

  /** Numbers siblings before their children, as Iceberg does. */
  private List<NestedField> fields(int parentId, List<NestedField> fields) {
    List<Integer> ids = fields.stream().map(field -> identify(parentId, field)).toList();
    unsettlesFiles |=
        book.mergeSpellings(parentId, fields.stream().map(NestedField::name).toList());
    List<NestedField> result = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      NestedField field = fields.get(i);
      int id = ids.get(i);
      result.add(NestedField.from(field).withId(id).ofType(type(id, field.type())).build());
    }
    return result;
  }

  private Type type(int id, Type type) {
    if (type.isPrimitiveType()) {
      return type;
    }
    List<NestedField> parts = fields(id, type.asNestedType().fields());
    if (type.isStructType()) {
      return StructType.of(parts);
    }
    NestedField first = parts.get(0);
    return type.isListType()
        ? Types.ListType.ofOptional(first.fieldId(), first.type())
        : Types.MapType.ofOptional(
            first.fieldId(), parts.get(1).fieldId(), first.type(), parts.get(1).type());
  }

  private int identify(int parentId, NestedField field) {
    NestedField old = predecessor(parentId, field);
    int id = old != null && canBecome(old.type(), field.type()) ? old.fieldId() : book.newId();
    boolean inMillis = source.millis().contains(field.fieldId());
    if (old == null) {
      // Old files show through a name or an ID that comes back, and old changes show a default.
      unsettlesFiles |=
          before.namesIn(parentId).keySet().stream().anyMatch(field.name()::equalsIgnoreCase)
              || before.sourceIds().containsKey(field.fieldId())
              || field.writeDefault() != null;
    } else {
      unsettlesFiles |=
          id != old.fieldId()
              || !old.name().equals(field.name())
              || (field.type().isPrimitiveType() && !old.type().equals(field.type()))
              || inMillis != before.millis().contains(id);
    }
    book.put(parentId, field.name(), id);
    if (source.stableIds()) {
      sourceIds.put(field.fieldId(), id);
    }
    if (inMillis) {
      millis.add(id);
    }
    return id;
  }

  private @Nullable NestedField predecessor(int parentId, NestedField field) {
    // The source's bookkeeping columns need not have IDs of its own.
    boolean byId =
        source.stableIds()
            && !before.sourceIds().isEmpty()
            && !(parentId == Columns.ROOT && source.meta().contains(field.name()));
    Integer id =
        byId ? before.sourceIds().get(field.fieldId()) : before.namesIn(parentId).get(field.name());
    if (id == null || !before.namesIn(parentId).containsValue(id)) {
      return null;
    }
    NestedField old = before.schema().findField(id);
    return old != null && (byId || old.name().equals(field.name())) ? old : null;
  }

  /** Iceberg lets an ID keep only its type or a wider one. */
  private static boolean canBecome(Type old, Type type) {
    return type.isPrimitiveType()
        ? TypeUtil.isPromotionAllowed(old, type.asPrimitiveType())
        : old.typeId() == type.typeId();
  }
}
