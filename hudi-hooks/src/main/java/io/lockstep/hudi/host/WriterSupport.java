package io.lockstep.hudi.host;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.HoodieAvroWriteSupport;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.schema.MessageType;

/** Has Hudi write Parquet files with field IDs and three-level lists. */
public final class WriterSupport {
  private static final String REGISTRY = "lockstep.host.field.ids";
  private static final String HOST_PACKAGE = "io.lockstep.hudi.host.";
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
      replace(config, "hoodie.parquet.spark.row.write.support.class", "RowWriteSupport");
    }
  }

  /** The file schema for Avro records: Hudi's own, with three-level lists and field IDs. */
  static MessageType standardSchema(MessageType hudis, Schema avro, Properties properties) {
    return withFieldIds(ThreeLevelLists.of(hudis, avro), avro.toString(), properties);
  }

  static MessageType withFieldIds(MessageType file, String avroJson, Properties properties) {
    Map<List<String>, Integer> ids =
        Engines.get().assignFieldIds(properties.getProperty(REGISTRY, ""), avroJson);
    return ParquetFieldIds.stamp(file, ids);
  }

  /** A copy for one write support, since Hudi's readers and other writers share the original. */
  static Configuration forThreeLevelLists(Configuration shared) {
    Configuration copy = new Configuration(shared);
    copy.setBoolean("parquet.avro.write-old-list-structure", false);
    return copy;
  }

  private static String avroSupportClass() {
    String schemaType =
        Arrays.stream(HoodieAvroWriteSupport.class.getConstructors())
            .map(constructor -> constructor.getParameterTypes()[1].getName())
            .findFirst()
            .orElse("");
    switch (schemaType) {
      case "org.apache.avro.Schema":
        return "AvroSchemaWriteSupport";
      case "org.apache.hudi.common.schema.HoodieSchema":
        return "HoodieSchemaWriteSupport";
      default:
        throw new IllegalStateException(
            "Cannot use writer support: this Hudi bundle describes records with "
                + schemaType
                + ", which Lockstep cannot read."
                + CURE);
    }
  }

  private static void replace(HoodieWriteConfig config, String key, String simpleName) {
    String present = config.getProps().getProperty(key, HOST_PACKAGE).trim();
    if (!present.startsWith("org.apache.hudi.") && !present.startsWith(HOST_PACKAGE)) {
      throw new IllegalStateException(
          String.format(
              "Cannot use writer support: it needs %s, which names %s. Remove that setting, or"
                  + " set hoodie.lockstep.writer.support=false.",
              key, present));
    }
    config.setValue(key, HOST_PACKAGE + simpleName);
  }
}
