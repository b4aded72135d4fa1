package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.core.LockstepException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What cannot be published is refused with its cause, and no view is begun. */
class UnsupportedTablesTest {
  @TempDir Path base;
  private SyncedTable table;

  @BeforeEach
  void create() throws IOException {
    table = new SyncedTable(base);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hoodie.table.base.file.format=ORC   | need Parquet base files
          hoodie.table.base.file.format=HFILE | need Parquet base files
          hoodie.table.base.file.format=LANCE | need Parquet base files
          hoodie.bootstrap.base.path=/old     | Cannot publish a bootstrap table
          hoodie.table.version=10             | Cannot publish a table of version 10
          hoodie.table.format=iceberg         | hoodie.table.format is iceberg
          """)
  void aKindOfTable(String property, String message) throws IOException {
    table.hudi.insert(2);
    addProperty(property);

    assertRefused(message);
    assertThat(table.ownFiles()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ["null", "r"]                                                | the recursive type r
          {"type": "bytes", "logicalType": "decimal", "precision": 39} | Cannot publish column `c`
          """)
  void aTypeOfColumn(String type, String message) throws IOException {
    addProperty(
        "hoodie.table.create.schema={\"type\": \"record\", \"name\": \"r\", \"fields\": [{\"name\": \"c\", \"type\": %s}]}"
            .formatted(type));

    assertRefused(message);
  }

  @Test
  void aDamagedFile() throws IOException {
    table.hudi.insert(2);
    Files.writeString(table.hudi.currentFile(1).path(), "not Parquet at all");

    assertRefused("it is damaged, encrypted or not Parquet");
  }

  @Test
  void aRestoreThatIsUnderWay() throws IOException {
    Files.createFile(
        base.resolve(".hoodie/timeline/" + table.hudi.insert(2) + "1.restore.inflight"));

    assertRefused("A restore is under way");
  }

  private void addProperty(String line) throws IOException {
    Files.writeString(
        base.resolve(".hoodie/hoodie.properties"), line + "\n", StandardOpenOption.APPEND);
  }

  private void assertRefused(String message) {
    assertThatThrownBy(table::sync)
        .isInstanceOf(LockstepException.class)
        .hasMessageContaining(message);
    assertThat(table.views().icebergRows()).isEmpty();
    assertThat(table.views().deltaRows()).isEmpty();
  }
}
