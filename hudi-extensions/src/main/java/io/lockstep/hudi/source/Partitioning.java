package io.lockstep.hudi.source;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.lockstep.core.config.Values;
import io.lockstep.core.schema.Partition;
import io.lockstep.core.schema.Partition.Transform;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.common.util.PartitionPathEncodeUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** What a table's key generator makes of its partition fields. */
final class Partitioning {
  /** A folder's text gives back exactly the value for these. Others are pruned by statistics. */
  private static final Set<Type.TypeID> EXACT_IN_TEXT =
      EnumSet.of(
          Type.TypeID.STRING,
          Type.TypeID.INTEGER,
          Type.TypeID.LONG,
          Type.TypeID.DATE,
          Type.TypeID.BOOLEAN);

  private static final Pattern PLAIN_GENERATOR =
      Pattern.compile(
          "|(SIMPLE|COMPLEX|SPARK_SQL\\w*)(_AVRO)?|org\\.apache\\..*\\.(Simple|Complex|Sql|AutoRecordGenWrapper)(Avro)?KeyGenerator");

  private final TableConfig config;
  private final WriterProperties writer;
  private final List<String> fields;
  private final List<Kind> kinds;

  private enum Kind {
    SIMPLE,
    TIMESTAMP,
    UNKNOWN
  }

  Partitioning(TableConfig config, WriterProperties writer) {
    this.config = config;
    this.writer = writer;
    this.fields = config.partitionFields();
    this.kinds = fields.stream().map(this::kindOf).toList();
  }

  List<Partition> fields(Schema schema) {
    List<Partition> partitions = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      NestedField column = schema.asStruct().caseInsensitiveField(fields.get(i));
      if (column == null
          || !column.type().isPrimitiveType()
          || partitions.stream().anyMatch(p -> p.column().equals(column.name()))) {
        continue; // Delta has no nested partition columns, and not every Iceberg reader has.
      }
      if (config.dropsPartitionColumns()
          || (kinds.get(i) == Kind.SIMPLE && isSpeltByFolder(column.type()))) {
        partitions.add(new Partition(column.name(), Transform.IDENTITY));
      } else if (kinds.get(i) == Kind.TIMESTAMP) {
        timeTransform(column.type())
            .ifPresent(transform -> partitions.add(new Partition(column.name(), transform)));
      }
    }
    return partitions;
  }

  List<String> timestampFields() {
    return fields.stream().filter(field -> kindOf(field) == Kind.TIMESTAMP).toList();
  }

  /** The values that a partition's path spells beyond doubt. Empty text is null. */
  Map<String, String> values(String path) {
    Map<String, String> values = new HashMap<>();
    List<String> texts = split(path);
    for (int i = 0; i < texts.size(); i++) {
      String text = texts.get(i);
      boolean mayBeNull =
          config.version() < 5
              && text.equals(PartitionPathEncodeUtils.DEPRECATED_DEFAULT_PARTITION_PATH);
      if ((kinds.get(i) == Kind.SIMPLE && !mayBeNull) || config.dropsPartitionColumns()) {
        values.put(
            fields.get(i),
            text.equals(PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH) ? "" : text);
      }
    }
    return values;
  }

  /** Spark SQL leaves a timestamp's fraction out of the folder's name, and Hudi 1.x reads it so. */
  private static boolean isSpeltByFolder(Type type) {
    return EXACT_IN_TEXT.contains(type.typeId()) || type.equals(Types.TimestampType.withZone());
  }

  /**
   * One text for each field, as Hudi reads it whatever the table's settings say of Hive style and
   * encoding; none if slashes in values leave that open.
   */
  private List<String> split(String path) {
    List<String> folders = Splitter.on('/').splitToList(path);
    if (fields.isEmpty()) {
      return List.of();
    } else if (folders.size() == fields.size()) {
      return Lists.transform(
          folders,
          folder ->
              PartitionPathEncodeUtils.unescapePathName(folder.substring(folder.indexOf('=') + 1)));
    }
    Matcher hiveStyle =
        Pattern.compile(
                fields.stream()
                    .map(field -> Pattern.quote(field) + "=(.*)")
                    .collect(Collectors.joining("/")),
                Pattern.DOTALL)
            .matcher(path);
    if (hiveStyle.matches()) {
      return IntStream.rangeClosed(1, fields.size()).mapToObj(hiveStyle::group).toList();
    } else if (fields.size() > 1) {
      return List.of();
    }
    return List.of(
        config.isSet("hoodie.datasource.write.slash.separated.date.partitioning")
            ? path.replace('/', '-')
            : path);
  }

  private Kind kindOf(String field) {
    String generator = config.get("hoodie.table.keygenerator.class");
    generator = generator.isEmpty() ? config.get("hoodie.table.keygenerator.type") : generator;
    if (PLAIN_GENERATOR.matcher(generator).matches()) {
      return Kind.SIMPLE;
    } else if (generator.matches("TIMESTAMP(_AVRO)?|org\\.apache\\..*\\.TimestampBased\\w+")) {
      return Kind.TIMESTAMP;
    }
    // The custom generator's kinds are stored only from table version 8 on.
    List<String> typed =
        Values.list(
            (config.get("hoodie.table.partition.fields")
                    + ","
                    + writer.get("hoodie.datasource.write.partitionpath.field"))
                .toUpperCase(Locale.ROOT));
    return Stream.of(Kind.SIMPLE, Kind.TIMESTAMP)
        .filter(kind -> typed.contains(field.toUpperCase(Locale.ROOT) + ":" + kind))
        .findFirst()
        .orElse(Kind.UNKNOWN);
  }

  /** Iceberg's time transforms count in UTC, so only folders that do can match one. */
  private Optional<Transform> timeTransform(Type type) {
    String format = timeSetting("output.dateformat").replaceAll("'[^']*'", "");
    String zone =
        timeSetting("timezone").isEmpty()
            ? timeSetting("output.timezone")
            : timeSetting("timezone");
    boolean utc =
        TimeZone.getTimeZone(zone.isEmpty() ? ZoneId.systemDefault().getId() : zone)
            .hasSameRules(TimeZone.getTimeZone("UTC"));
    if (!utc
        || !(type.typeId() == Type.TypeID.TIMESTAMP || type.typeId() == Type.TypeID.DATE)
        || !format.matches(".*[yY].*")) {
      return Optional.empty();
    } else if (!format.contains("M")) {
      return Optional.of(Transform.YEAR);
    } else if (!format.contains("d")) {
      return Optional.of(Transform.MONTH);
    }
    return Optional.of(
        format.contains("H") && type.typeId() == Type.TypeID.TIMESTAMP
            ? Transform.HOUR
            : Transform.DAY);
  }

  private String timeSetting(String name) {
    return Stream.of("hoodie.keygen.timebased.", "hoodie.deltastreamer.keygen.timebased.")
        .flatMap(prefix -> Stream.of(config.get(prefix + name), writer.get(prefix + name)))
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse("");
  }
}
