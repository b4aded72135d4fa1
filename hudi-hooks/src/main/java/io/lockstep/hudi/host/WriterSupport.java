package io.lockstep.hudi.host;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.HoodieAvroWriteSupport;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Has Hudi write Parquet files with field IDs and three-level lists. */
public final class WriterSupport {
  private static final String REGISTRY = "lockstep.host.field.ids";
  private static final String OWN_PACKAGE = "io.lockstep.hudi.";
  private static final String CURE = " Set hoodie.lockstep.writer.support=false.";

  private WriterSupport() {}

  /**
   * Names our write support classes in a writer's config, which carries the registry to executors.
   */
  public static void install(HoodieWriteConfig config, String registry) {
    if (Arrays.stream(WriteSupport.class.getMethods())
        .flatMap(method -> Arrays.stream(method.getParameterTypes()))
        .anyMatch(type -> type.getSimpleName().equals("ParquetConfiguration"))) {
      throw new IllegalStateException(
          "Cannot use writer support: the writer has Parquet 1.14 or later, which does not let a"
              + " write support choose the layout of lists as earlier ones do."
              + CURE);
    }
    config.setValue(REGISTRY, registry);
    replace(config, "hoodie.avro.write.support.class", avroSupportClass());
    if (HostHudi.hasSpark()) {
      replace(config, "hoodie.parquet.spark.row.write.support.class", "LockstepRowWriteSupport");
    }
  }

  /** The file schema for Spark rows: Hudi's own, with field IDs. */
  public static MessageType rowSchema(
      MessageType hudis, Properties properties, Configuration hadoop) {
    String written =
        properties.getProperty("hoodie.write.schema", properties.getProperty("hoodie.avro.schema"));
    if (written == null) {
      return hudis;
    }
    Optional<String> registry =
        properties.containsKey(REGISTRY)
            ? Optional.of(properties.getProperty(REGISTRY))
            : WriterTable.ofProperties(properties, hadoop).admit();
    Schema columns =
        columnsOf(hudis, new Schema.Parser().setValidateDefaults(false).parse(written));
    return registry.map(known -> withFieldIds(hudis, columns, known)).orElse(hudis);
  }

  /** The file schema for Avro records: Hudi's own, with three-level lists and field IDs. */
  static MessageType avroSchema(MessageType hudis, Schema avro, Properties properties) {
    return withFieldIds(
        ThreeLevelLists.of(hudis, avro), avro, properties.getProperty(REGISTRY, ""));
  }

  /** A copy for one write support, since Hudi's readers and other writers share the original. */
  static Configuration forThreeLevelLists(Configuration shared) {
    Configuration copy = new Configuration(shared);
    copy.setBoolean("parquet.avro.write-old-list-structure", false);
    return copy;
  }

  private static MessageType withFieldIds(MessageType file, Schema avro, String registry) {
    return ParquetFieldIds.stamp(file, Engines.get().assignFieldIds(registry, avro.toString()));
  }

  /** The write schema as the file has it, with Hudi's meta columns, which are strings. */
  private static Schema columnsOf(MessageType file, Schema written) {
    List<Schema.Field> fields = new ArrayList<>();
    for (Type column : file.getFields()) {
      Schema.Field field = written.getField(column.getName());
      Schema type = field == null ? Schema.create(Schema.Type.STRING) : field.schema();
      fields.add(new Schema.Field(column.getName(), type));
    }
    return Schema.createRecord(written.getName(), null, written.getNamespace(), false, fields);
  }

  private static String avroSupportClass() {
    String schemaType =
        Arrays.stream(HoodieAvroWriteSupport.class.getConstructors())
            .map(constructor -> constructor.getParameterTypes()[1].getName())
            .findFirst()
            .orElse("");
    switch (schemaType) {
      case "org.apache.avro.Schema":
        return "host.AvroSchemaWriteSupport";
      case "org.apache.hudi.common.schema.HoodieSchema":
        return "host.HoodieSchemaWriteSupport";
      default:
        throw new IllegalStateException(
            "Cannot use writer support: this Hudi bundle describes records with "
                + schemaType
                + ", which Lockstep cannot read."
                + CURE);
    }
  }

  private static void replace(HoodieWriteConfig config, String key, String ownClass) {
    String present = config.getProps().getProperty(key, OWN_PACKAGE).trim();
    if (!present.startsWith("org.apache.hudi.") && !present.startsWith(OWN_PACKAGE)) {
      throw new IllegalStateException(
          String.format(
              "Cannot use writer support: it needs %s, which names %s. Remove that setting, or"
                  + " set hoodie.lockstep.writer.support=false.",
              key, present));
    }
    config.setValue(key, OWN_PACKAGE + ownClass);
  }
}
