package io.lockstep.catalog;

import static org.apache.iceberg.types.Types.NestedField.optional;

import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import io.lockstep.core.catalog.ViewHead;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.types.Types;

/** A table that Iceberg's own classes write in the layout of a view. Each change is one version. */
final class SampleTable implements TableOperations {
  static final FileIO IO = new HadoopFileIO(new Configuration());

  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get(), "The key"),
          optional(2, "note", Types.StringType.get()),
          optional(3, "price", Types.DecimalType.of(9, 2)),
          optional(
              4,
              "lines",
              Types.ListType.ofOptional(
                  6,
                  Types.StructType.of(
                      optional(7, "at", Types.TimestampType.withZone()),
                      optional(
                          8,
                          "tags",
                          Types.MapType.ofOptional(
                              9, 10, Types.StringType.get(), Types.IntegerType.get()))))),
          optional(5, "city", Types.StringType.get()));

  private final Path base;
  private final String name;
  private TableMetadata current;
  private long version;

  SampleTable(Path base, String name) {
    this.base = base;
    this.name = name;
    create();
  }

  Path base() {
    return base;
  }

  Table iceberg() {
    return new BaseTable(this, name);
  }

  SampleTable append() {
    Table table = iceberg();
    table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(base.resolve(UUID.randomUUID() + ".parquet").toString())
                .withPartitionValues(table.spec().fields().stream().map(field -> "1").toList())
                .withFileSizeInBytes(100)
                .withRecordCount(1)
                .build())
        .commit();
    return this;
  }

  /** What Spark's overwrite mode does: deletes the folder and starts a new table in it. */
  SampleTable overwrite() throws IOException {
    MoreFiles.deleteRecursively(base);
    create();
    return this;
  }

  ViewHead head(String format) {
    boolean iceberg = format.equals(StoredView.ICEBERG);
    return new ViewHead(
        format,
        current.uuid(),
        version,
        iceberg ? current.location() : base.toString(),
        iceberg ? current.metadataFileLocation() : null,
        current.schema(),
        List.of("city"),
        "Sales",
        name);
  }

  /** Writes this table's metadata as XTable does through a catalog, and returns the file. */
  String writeAsXTable(String uuid) {
    String file = base + "/metadata/00001-" + UUID.randomUUID() + ".metadata.json";
    TableMetadataParser.write(
        TableMetadata.buildFrom(current)
            .assignUUID(uuid)
            .setLocation(base.toString())
            .setProperties(
                Map.of(
                    "XTABLE_METADATA", "{}", "write.metadata.delete-after-commit.enabled", "true"))
            .build(),
        IO.newOutputFile(file));
    return file;
  }

  List<Path> filesOnStorage() throws IOException {
    try (Stream<Path> files = Files.walk(base)) {
      return files.toList();
    }
  }

  static Table load(String metadataFile) {
    return new BaseTable(new StaticTableOperations(metadataFile, IO), metadataFile);
  }

  /** The data files that a scan reads, with their partitions. */
  static List<String> scan(Table table) {
    return Streams.stream(table.newScan().planFiles())
        .map(task -> task.file().location() + " " + task.spec().partitionToPath(task.partition()))
        .sorted()
        .toList();
  }

  private void create() {
    String location = base + "/.hoodie/.lockstep/iceberg";
    version = 0;
    commit(
        null,
        TableMetadata.newTableMetadata(
            SCHEMA,
            PartitionSpec.builderFor(SCHEMA).identity("city").build(),
            location,
            Map.of("write.metadata.path", location + "/metadata")));
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata before, TableMetadata after) {
    version++;
    String file = base + "/metadata/v" + version + ".metadata.json";
    TableMetadataParser.write(after, IO.newOutputFile(file));
    current = TableMetadataParser.read(IO, file);
  }

  @Override
  public FileIO io() {
    return IO;
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return current.location() + "/metadata/" + fileName;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(current.location(), current.properties());
  }
}
