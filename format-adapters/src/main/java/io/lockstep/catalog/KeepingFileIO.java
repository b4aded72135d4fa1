package io.lockstep.catalog;

import com.google.common.base.Suppliers;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.hadoop.HadoopOutputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * The only file access that catalog classes get: the writer's Hadoop file systems. It deletes
 * nothing but the metadata files that a catalog wrote itself. Iceberg's catalogs delete the file of
 * a registration that fails, and that file is the view's. Public because Iceberg loads it by name.
 */
public final class KeepingFileIO implements FileIO, Configurable {
  private static final long serialVersionUID = 1L;
  private static final String S3_IMPL = "fs.s3.impl";

  private static final Pattern OF_A_CATALOG =
      Pattern.compile("/\\.lockstep/iceberg/metadata/\\d+-[^/]+\\.metadata\\.json$");

  private transient Supplier<Configuration> conf = Configuration::new;

  public KeepingFileIO() {}

  static KeepingFileIO over(Configuration hadoop) {
    KeepingFileIO io = new KeepingFileIO();
    io.setConf(hadoop);
    return io;
  }

  /** Whether Hadoop knows {@code s3://}, as on EMR. Apache Hadoop knows only {@code s3a://}. */
  static boolean knowsS3Scheme(Configuration hadoop) {
    return hadoop.get(S3_IMPL) != null;
  }

  @Override
  public void setConf(Configuration hadoop) {
    conf =
        Suppliers.memoize(
            () -> {
              Configuration copy = new Configuration(hadoop);
              // Views publish local paths with no scheme, and S3 paths as s3://.
              copy.set("fs.defaultFS", "file:///");
              copy.setIfUnset(S3_IMPL, "org.apache.hadoop.fs.s3a.S3AFileSystem");
              return copy;
            });
  }

  @Override
  public Configuration getConf() {
    return conf.get();
  }

  @Override
  public InputFile newInputFile(String path) {
    return HadoopInputFile.fromLocation(path, getConf());
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return HadoopOutputFile.fromLocation(path, getConf());
  }

  @Override
  public void deleteFile(String path) {
    if (OF_A_CATALOG.matcher(path).find()) {
      new HadoopFileIO(getConf()).deleteFile(path);
    }
  }
}
