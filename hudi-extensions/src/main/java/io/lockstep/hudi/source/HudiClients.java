package io.lockstep.hudi.source;

import com.google.common.base.Throwables;
import io.lockstep.core.LockstepException;
import io.lockstep.core.run.Environment;
import java.io.IOException;
import org.apache.avro.util.ClassSecurityValidator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.model.HoodieDeleteRecord;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/** The way to our own copy of Hudi's library, kept apart from the writer's. */
final class HudiClients {
  static {
    // Commits and delete blocks are decoded into Hudi's generated classes, which Avro must be told
    // to trust.
    ClassSecurityValidator.setGlobal(
        ClassSecurityValidator.composite(
            ClassSecurityValidator.getGlobal(),
            type -> type.getPackageName().equals(HoodieDeleteRecord.class.getPackageName())));
  }

  private HudiClients() {}

  static HoodieTableMetaClient open(Environment environment, String basePath) {
    Configuration hadoop = new Configuration(environment.hadoop());
    hadoop.setClassLoader(HudiClients.class.getClassLoader());
    // The writer's Hudi registers a class of its own under this scheme, in a cache that we share.
    hadoop.setBoolean("fs.inlinefs.impl.disable.cache", true);
    // Spark's Hudi leaves the names of its own classes in the shared configuration.
    hadoop.unset(HoodieStorageConfig.HOODIE_IO_FACTORY_CLASS.key());
    hadoop.unset(HoodieStorageConfig.HOODIE_STORAGE_CLASS.key());
    return HoodieTableMetaClient.builder()
        .setConf(new HadoopStorageConfiguration(hadoop))
        .setBasePath(withScheme(basePath))
        .build();
  }

  /**
   * For a table whose active commits and properties hold no schema; empty if its files have none.
   */
  static String schemaOfDataFiles(Environment environment, String basePath) {
    return new TableSchemaResolver(open(environment, basePath))
        .getTableSchemaIfPresent(false)
        .map(HoodieSchema::toString)
        .orElse("");
  }

  /** A sync goes by the type of an I/O error or a refusal, which Hudi wraps. */
  static void throwOwnCause(Throwable wrapped) throws IOException {
    for (Throwable cause : Throwables.getCausalChain(wrapped)) {
      Throwables.throwIfInstanceOf(cause, IOException.class);
      Throwables.throwIfInstanceOf(cause, LockstepException.class);
    }
  }

  static String withScheme(String path) {
    return path.startsWith("/") ? "file:" + path : path;
  }
}
