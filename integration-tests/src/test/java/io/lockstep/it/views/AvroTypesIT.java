package io.lockstep.it.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Rows;
import io.lockstep.it.Spark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Types that only Avro writers, such as Hudi Streamer, produce. */
class AvroTypesIT {
  private static final String FIELDS =
      """
      {'name': 'at', 'type': {'type': 'long', 'logicalType': 'timestamp-millis'}, 'doc': 'When it happened'},
      {'name': 'wall', 'type': {'type': 'long', 'logicalType': 'local-timestamp-millis'}},
      {'name': 'suit', 'type': {'type': 'enum', 'name': 'suit', 'symbols': ['HEARTS', 'CLUBS']}},
      {'name': 'code', 'type': {'type': 'fixed', 'name': 'code', 'size': 2}},
      {'name': 'price', 'type': {'type': 'bytes', 'logicalType': 'decimal', 'precision': 9, 'scale': 2}},
      {'name': 'token', 'type': {'type': 'string', 'logicalType': 'uuid'}},
      {'name': 'note', 'type': 'string', 'default': 'none'}
      """;
  private static final String UUID_TEXT = "123e4567-e89b-12d3-a456-426614174000";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"COPY_ON_WRITE", "MERGE_ON_READ"})
  void everyScalarReadsAsWritten(String tableType) throws IOException {
    HudiTable table = HudiTable.at(folder);
    AvroWriter writer = new AvroWriter(table, tableType);
    writer.upsert(FIELDS, record(1, "HEARTS"), record(2, "HEARTS"));
    writer.upsert(FIELDS, record(2, "CLUBS"));

    String expected =
        """
        SELECT id, timestamp_millis(1700000000000 + id) at, TIMESTAMP_NTZ '1970-01-01 00:00:01.5' wall, suit, X'4142' code,
          CAST(0.65 AS DECIMAL(9, 2)) price, '%s' token, 'n' note FROM VALUES (1, 'HEARTS'), (2, 'CLUBS') v(id, suit)
        """;
    assertViewsShow(
        table,
        expected.formatted(UUID_TEXT),
        "at = timestamp_millis(1700000000001)",
        "suit = 'HEARTS'",
        "price > 0.5");
    for (Dataset<Row> view : List.of(table.iceberg(), table.delta())) {
      assertThat(view.schema().apply("at").getComment().get()).isEqualTo("When it happened");
    }
    assertThat(table.delta().schema().apply("note").getCurrentDefaultValue().get())
        .isEqualTo("'none'");
  }

  @Test
  void unionsBecomeStructsAndTimesOfDayNumbers() throws IOException {
    HudiTable table = HudiTable.at(folder);
    String fields =
        """
        {'name': 'either', 'type': ['null', 'int', 'string']},
        {'name': 'clock', 'type': {'type': 'long', 'logicalType': 'time-micros'}}
        """;
    new AvroWriter(table, "COPY_ON_WRITE")
        .upsert(
            fields,
            "{'id': 1, 'either': {'int': 5}, 'clock': 7}",
            "{'id': 2, 'either': {'string': 'x'}, 'clock': 8}");

    assertViewsShow(
        table,
        "SELECT id, named_struct('member0', n, 'member1', s) either, id + 6L clock FROM VALUES (1, 5, NULL), (2, NULL, 'x') v(id, n, s)",
        "either.member0 = 5",
        "clock = 8");
  }

  @Test
  void millisecondsLabelledAsMicrosecondsFollowTheTablesSchema() throws IOException {
    HudiTable table = HudiTable.at(folder).option("hoodie.parquet.small.file.limit", 0);
    AvroWriter writer = new AvroWriter(table, "COPY_ON_WRITE");
    String field = "{'name': 'at', 'type': {'type': 'long', 'logicalType': 'timestamp-%s'}}";
    writer.upsert(field.formatted("micros"), "{'id': 1, 'at': 1700000000001}");
    writer.upsert(field.formatted("millis"), "{'id': 2, 'at': 1700000000002}");

    assertViewsShow(
        table,
        "SELECT id, timestamp_millis(1700000000000 + id) at FROM VALUES (1), (2) v(id)",
        "at > TIMESTAMP '2020-01-01 00:00:00'");
  }

  @Test
  void pastTheBudgetOnlyAViewThatWouldBeMisreadStops() throws IOException {
    HudiTable table =
        HudiTable.at(folder).option("hoodie.lockstep.standin.budget", "1 KiB").withoutPlugin();
    new AvroWriter(table, "COPY_ON_WRITE")
        .upsert(
            "{'name': 'at', 'type': {'type': 'long', 'logicalType': 'timestamp-millis'}}",
            "{'id': 1, 'at': 5}");

    assertThatThrownBy(table::sync)
        .hasMessageContainingAll(
            "ICEBERG", "timestamps in milliseconds", "hoodie.lockstep.standin.budget");
    assertThat(folder.resolve("metadata")).doesNotExist();
    assertThat(table.delta().count()).isEqualTo(1);

    table.option("hoodie.lockstep.standin.budget", "1GiB").sync();
    assertThat(Rows.of(table.iceberg())).isEqualTo(Rows.of(table.delta()));
  }

  private static void assertViewsShow(HudiTable table, String query, String... filters) {
    for (String filter : Stream.concat(Stream.of("true"), Stream.of(filters)).toList()) {
      List<String> expected = Rows.of(Spark.reader().sql(query).where(filter));
      assertThat(expected).as(filter).isNotEmpty();
      assertThat(Rows.of(table.iceberg().where(filter)))
          .as("Iceberg, %s", filter)
          .isEqualTo(expected);
      assertThat(Rows.of(table.delta().where(filter))).as("Delta, %s", filter).isEqualTo(expected);
    }
  }

  private static String record(int id, String suit) {
    return "{'id': %d, 'at': %d, 'wall': 1500, 'suit': '%s', 'code': 'AB', 'price': 'A', 'token': '%s', 'note': 'n'}"
        .formatted(id, 1_700_000_000_000L + id, suit, UUID_TEXT);
  }
}
