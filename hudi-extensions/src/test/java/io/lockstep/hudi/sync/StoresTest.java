package io.lockstep.hudi.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.core.config.Setting;
import io.lockstep.testing.Hdfs;
import io.lockstep.testing.Minio;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables and views in other places than one local folder. */
class StoresTest {
  @TempDir Path temp;

  @Test
  void viewsElsewhereNeedNoWriteToTheTablesFolder() throws IOException {
    Path views = temp.resolve("views");
    SyncedTable table = new SyncedTable(temp.resolve("table")).set(Setting.VIEWS_PATH, views);
    table.probe.inject(
        (request, moment) -> {
          if (request.kind().writes() && !Path.of(request.path()).startsWith(views)) {
            throw new IOException("Read-only: " + request);
          }
        });

    table.hudi.insert(4);
    table.syncAndCompare();
    table.hudi.upsert(0);
    table.syncAndCompare();

    assertThat(table.ownFiles()).isEmpty();
  }

  @Test
  void aTableOnS3IsPublishedWithS3Paths() throws IOException {
    Minio minio = Minio.shared();
    Configuration reader = minio.configuration();
    reader.set("fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem");

    Views views = syncTwice(minio.newFolder() + "/a table", minio.configuration(), reader);

    assertThat(views.iceberg().currentSnapshot().manifestListLocation()).startsWith("s3://");
    assertThat(views.iceberg().newScan().planFiles())
        .allSatisfy(task -> assertThat(task.file().location()).startsWith("s3://"));
  }

  @Test
  void aTableOnHdfsIsPublished() throws Exception {
    try (Hdfs hdfs = Hdfs.start(temp.resolve("hdfs"))) {
      Views views = syncTwice(hdfs.newFolder(), hdfs.configuration(), hdfs.configuration());

      assertThat(views.iceberg().currentSnapshot().manifestListLocation()).startsWith("hdfs://");
    }
  }

  /** Makes a table here, and after each of two commits uploads what is new, syncs and compares. */
  private Views syncTwice(String base, Configuration writer, Configuration reader)
      throws IOException {
    SyntheticTable table = SyntheticTable.create(temp.resolve("table"), TableShape.SMALL);
    Views views = new Views(base, reader);
    table.insert(4);
    for (int commit = 0; commit < 2; commit++) {
      table.upsert(commit);
      upload(table.base(), base, writer);
      SyncedTable.sync(base, Map.of(), writer).throwIfFailed();
      assertThat(views.icebergRows()).hasValue(table.rows());
      assertThat(views.deltaRows()).hasValue(table.rows());
    }
    return views;
  }

  private static void upload(Path folder, String base, Configuration hadoop) throws IOException {
    FileSystem store = new org.apache.hadoop.fs.Path(base).getFileSystem(hadoop);
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        org.apache.hadoop.fs.Path target =
            new org.apache.hadoop.fs.Path(base + "/" + folder.relativize(file));
        if (!store.exists(target)) {
          FileUtil.copy(file.toFile(), store, target, false, hadoop);
        }
      }
    }
  }
}
