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

  /** Reads the footer under a wrong size, as a source may report one. */
  private ColumnStats statsOf(Type type, Object... values) throws IOException {
    Schema schema = new Schema(optional(1, "value", type));
    Path file = folder.resolve("file.parquet");
    try (RowWriter writer = new RowWriter(Files.newOutputStream(file), schema)) {
      for (Object value : values) {
        writer.write(Row.of(value));
      }
    }
    Footer footer =
        Footer.read(Storages.of(new Configuration()), file.toString(), Files.size(file) + 5);
    return footer.stats(footer.layout(null, Columns.inherit(schema, 1))).get(0);
  }
}
