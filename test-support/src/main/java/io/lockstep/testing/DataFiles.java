package io.lockstep.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;

/**
 * The Parquet files of a synthetic table. One file is written for real, uncompressed and with
 * placeholders for what varies; the others are that file with the placeholders filled in, which is
 * a hundred times faster.
 */
final class DataFiles {
  static final int ROWS = 2;

  private static final List<String> META_COLUMNS =
      List.of(
          "_hoodie_commit_time",
          "_hoodie_commit_seqno",
          "_hoodie_record_key",
          "_hoodie_partition_path",
          "_hoodie_file_name");
  private static final List<String> TEXT_COLUMNS = List.of("id", "part", "version");
  private static final List<Schema.Type> FILLER_TYPES =
      List.of(Schema.Type.LONG, Schema.Type.STRING, Schema.Type.DOUBLE, Schema.Type.INT);
  private static final String SOME_INSTANT = "I".repeat(17);
  private static final String SOME_PARTITION = "P".repeat(partition(0).length());
  private static final String SOME_GROUP = "G".repeat(groupKey(0).length());

  private final int columns;
  private final String template;

  DataFiles(int columns, Path scratch) throws IOException {
    this.columns = columns;
    Schema schema = schema(META_COLUMNS);
    List<GenericRecord> rows = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      rows.add(row(schema, row));
    }
    ParquetFiles.write(scratch, schema, rows);
    this.template = Files.readString(scratch, ISO_8859_1);
    Files.delete(scratch);
  }

  /** The schema as commits record it, without Hudi's meta columns. */
  Schema schema() {
    return schema(List.of());
  }

  long sizeBytes() {
    return template.length();
  }

  byte[] content(int group, int partition, String instant) {
    return template
        .replace(SOME_INSTANT, instant)
        .replace(SOME_PARTITION, partition(partition))
        .replace(SOME_GROUP, groupKey(group))
        .getBytes(ISO_8859_1);
  }

  static String partition(int number) {
    return "p" + padded(number, 7);
  }

  static String fileId(int group) {
    return fileId(groupKey(group));
  }

  static String fileName(int group, String instant) {
    return fileName(groupKey(group), instant);
  }

  static String recordKey(int group, int row) {
    return groupKey(group) + "-" + row;
  }

  /** Scattered like the start of Hudi's random file IDs, and different for each group. */
  private static String groupKey(int group) {
    String hex = Integer.toHexString(group * 0x9e3779b1);
    return "0".repeat(8 - hex.length()) + hex;
  }

  private static String fileId(String groupKey) {
    return groupKey + "-5a1c-4e0b-9d3f-7b2e8c6a4f10-0";
  }

  private static String fileName(String groupKey, String instant) {
    return fileId(groupKey) + "_0-1-1_" + instant + ".parquet";
  }

  private static String padded(int number, int width) {
    String digits = Integer.toString(number);
    return "0".repeat(width - digits.length()) + digits;
  }

  private Schema schema(List<String> leading) {
    SchemaBuilder.FieldAssembler<Schema> fields =
        SchemaBuilder.record("synthetic_record").namespace("hoodie.synthetic").fields();
    leading.forEach(fields::optionalString);
    TEXT_COLUMNS.forEach(fields::optionalString);
    for (int column = TEXT_COLUMNS.size(); column < columns; column++) {
      fields.name("c" + column).type().optional().type(Schema.create(fillerType(column)));
    }
    return fields.endRecord();
  }

  private GenericRecord row(Schema schema, int row) {
    GenericRecord record = new GenericData.Record(schema);
    String key = SOME_GROUP + "-" + row;
    record.put("_hoodie_commit_time", SOME_INSTANT);
    record.put("_hoodie_commit_seqno", SOME_INSTANT + "_0_" + row);
    record.put("_hoodie_record_key", key);
    record.put("_hoodie_partition_path", SOME_PARTITION);
    record.put("_hoodie_file_name", fileName(SOME_GROUP, SOME_INSTANT));
    record.put("id", key);
    record.put("part", SOME_PARTITION);
    record.put("version", SOME_INSTANT);
    for (int column = TEXT_COLUMNS.size(); column < columns; column++) {
      record.put("c" + column, filler(fillerType(column), column * 1000 + row));
    }
    return record;
  }

  private static Schema.Type fillerType(int column) {
    return FILLER_TYPES.get(column % FILLER_TYPES.size());
  }

  private static Object filler(Schema.Type type, int seed) {
    if (type == Schema.Type.LONG) {
      return seed * 1_000_003L;
    }
    if (type == Schema.Type.DOUBLE) {
      return seed / 8.0;
    }
    return type == Schema.Type.STRING ? "value-" + seed : seed;
  }
}
