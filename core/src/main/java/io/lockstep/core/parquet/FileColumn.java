package io.lockstep.core.parquet;

import io.lockstep.core.schema.FileName;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A field of a Parquet file, matched with the view column whose values it holds.
 *
 * @param name its name, but element, key or value for the parts of a list or map
 * @param column null if the column was dropped
 * @param leaf null unless it is a primitive that has a column
 */
record FileColumn(
    String name,
    org.apache.parquet.schema.Type file,
    @Nullable NestedField column,
    List<FileColumn> children,
    @Nullable Leaf leaf) {
  FileName toFileName() {
    return new FileName(
        name,
        column == null ? null : column.fieldId(),
        file.getId() == null ? null : file.getId().intValue(),
        children.stream().map(FileColumn::toFileName).toList());
  }

  /** This field without the dropped fields of its structs, which then need no decoding. */
  FileColumn pruned() {
    List<FileColumn> kept =
        children.stream().filter(child -> child.column != null).map(FileColumn::pruned).toList();
    if (!isStruct() || kept.isEmpty()) {
      return this;
    }
    return new FileColumn(
        name,
        file.asGroupType().withNewFields(kept.stream().map(FileColumn::file).toList()),
        column,
        kept,
        null);
  }

  boolean isStruct() {
    return column != null && column.type().isStructType();
  }
}
