package io.lockstep.core.parquet;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.core.schema.Columns;
import io.lockstep.core.storage.Storages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FooterTest {
  @TempDir Path folder;

  @Test
  void aNaNLeavesAColumnWithoutBounds() throws IOException {
    assertThat(statsOf(Types.DoubleType.get(), 1.0, Double.NaN, null))
        .isEqualTo(new ColumnStats(1, 1L, null, null));
  }

  @Test
  void oneRowGroupWithoutBoundsLeavesTheFileWithout() throws IOException {
    Footer footer = footerOf(Types.DoubleType.get(), 1.0, 2.0);
    footer
        .metadata()
        .getRow_groups()
        .addAll(footerOf(Types.DoubleType.get(), 7.0).metadata().getRow_groups());
    assertThat(firstStats(footer, Types.DoubleType.get()))
        .isEqualTo(new ColumnStats(1, 0L, 1.0, 7.0));

    footer
        .metadata()
        .getRow_groups()
        .addAll(footerOf(Types.DoubleType.get(), 9.0, Double.NaN).metadata().getRow_groups());

    assertThat(firstStats(footer, Types.DoubleType.get()))
        .isEqualTo(new ColumnStats(1, 0L, null, null));
  }

  @Test
  void zeroesAreBoundedOnBothSides() throws IOException {
    assertThat(statsOf(Types.DoubleType.get(), 0.0)).isEqualTo(new ColumnStats(1, 0L, -0.0, 0.0));
  }

  @Test
  void aColumnOfNullsIsCounted() throws IOException {
    assertThat(statsOf(Types.StringType.get(), null, null))
        .isEqualTo(new ColumnStats(1, 2L, null, null));
  }

  @Test
  void statisticsThatParquetLeftOutAreUnknown() throws IOException {
    assertThat(statsOf(Types.StringType.get(), "a", "z".repeat(10_000)).max()).isNull();
  }

  @Test
  void shortenedStringsStillBoundTheValues() throws IOException {
    String value = "😀".repeat(40);

    ColumnStats stats = statsOf(Types.StringType.get(), value).shortened();

    assertThat(stats.min()).isEqualTo("😀".repeat(32));
    assertThat(stats.max()).isEqualTo("😀".repeat(31) + "😁");
  }

  @Test
  void aFileThatIsNotParquetIsNamed() throws IOException {
    String path =
        Files.writeString(folder.resolve("broken.parquet"), "not a Parquet file").toString();

    assertThatThrownBy(() -> Footer.read(Storages.of(new Configuration()), path, 18))
        .hasMessageContainingAll(path, "damaged");
  }

  private ColumnStats statsOf(Type type, Object... values) throws IOException {
    return firstStats(footerOf(type, values), type);
  }

  private static ColumnStats firstStats(Footer footer, Type type) {
    return footer.stats(footer.layout(null, Columns.inherit(schemaOf(type), 1))).get(0);
  }

  /** Reads the footer under a wrong size, as a source may report one. */
  private Footer footerOf(Type type, Object... values) throws IOException {
    Path file = folder.resolve("file.parquet");
    try (RowWriter writer = new RowWriter(Files.newOutputStream(file), schemaOf(type))) {
      for (Object value : values) {
        writer.write(Row.of(value));
      }
    }
    return Footer.read(Storages.of(new Configuration()), file.toString(), Files.size(file) + 5);
  }

  private static Schema schemaOf(Type type) {
    return new Schema(optional(1, "value", type));
  }
}
