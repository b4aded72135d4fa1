package io.lockstep.core.parquet;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.StructType;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** Assembles {@link Row}s, lists and maps from the values that Parquet decodes. */
final class RowConverters {
  private RowConverters() {}

  static GroupConverter struct(List<FileColumn> fields, StructType type, Consumer<Row> sink) {
    int size = type.fields().size();
    Assembly<Row> assembly = new Assembly<>(() -> new Row(size), sink);
    for (FileColumn field : fields) {
      int position = field.column() == null ? -1 : type.fields().indexOf(field.column());
      assembly.add(
          position < 0
              ? ignoring(field.file())
              : of(field, value -> assembly.current.set(position, value)));
    }
    return assembly;
  }

  private static Converter of(FileColumn field, Consumer<@Nullable Object> sink) {
    Leaf leaf = field.leaf();
    if (leaf != null) {
      return new Primitive(raw -> sink.accept(leaf.decoder().apply(raw)));
    }
    Type type = requireNonNull(field.column()).type();
    if (type.isStructType()) {
      return struct(field.children(), type.asStructType(), sink::accept);
    } else if (type.isMapType()) {
      Assembly<Map<@Nullable Object, @Nullable Object>> map =
          new Assembly<>(LinkedHashMap::new, sink::accept);
      return map.add(
          repeated(field.children(), entry -> map.current.put(entry.get(0), entry.get(1))));
    }
    Assembly<List<@Nullable Object>> list = new Assembly<>(ArrayList::new, sink::accept);
    FileColumn element = field.children().get(0);
    return list.add(
        element.file().isRepetition(Repetition.REPEATED)
            ? of(element, value -> list.current.add(value))
            : repeated(field.children(), entry -> list.current.add(entry.get(0))));
  }

  /** The repeated group between a list or map and its parts. */
  private static Converter repeated(List<FileColumn> parts, Consumer<Row> sink) {
    Assembly<Row> entry = new Assembly<>(() -> new Row(2), sink);
    for (int i = 0; i < parts.size(); i++) {
      int position = i;
      entry.add(of(parts.get(i), value -> entry.current.set(position, value)));
    }
    return entry;
  }

  private static Converter ignoring(org.apache.parquet.schema.Type file) {
    if (file.isPrimitive()) {
      return new Primitive(raw -> {});
    }
    Assembly<Boolean> group = new Assembly<>(() -> true, done -> {});
    file.asGroupType().getFields().forEach(child -> group.add(ignoring(child)));
    return group;
  }

  private static final class Assembly<T> extends GroupConverter {
    private final Supplier<T> factory;
    private final Consumer<T> sink;
    private final List<Converter> children = new ArrayList<>();
    private T current;

    Assembly(Supplier<T> factory, Consumer<T> sink) {
      this.factory = factory;
      this.sink = sink;
      this.current = factory.get();
    }

    @CanIgnoreReturnValue
    Assembly<T> add(Converter child) {
      children.add(child);
      return this;
    }

    @Override
    public Converter getConverter(int index) {
      return children.get(index);
    }

    @Override
    public void start() {
      current = factory.get();
    }

    @Override
    public void end() {
      sink.accept(current);
    }
  }

  private static final class Primitive extends PrimitiveConverter {
    private final Consumer<Object> sink;

    Primitive(Consumer<Object> sink) {
      this.sink = sink;
    }

    @Override
    public void addBinary(Binary value) {
      sink.accept(value);
    }

    @Override
    public void addBoolean(boolean value) {
      sink.accept(value);
    }

    @Override
    public void addDouble(double value) {
      sink.accept(value);
    }

    @Override
    public void addFloat(float value) {
      sink.accept(value);
    }

    @Override
    public void addInt(int value) {
      sink.accept(value);
    }

    @Override
    public void addLong(long value) {
      sink.accept(value);
    }
  }
}
