package io.lockstep.core.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteSource;
import io.lockstep.core.LockstepException;
import io.lockstep.testing.Hdfs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsStorageTest extends StorageContract {
  private static Hdfs hdfs;

  @BeforeAll
  static void start(@TempDir Path temp) throws Exception {
    hdfs = Hdfs.start(temp);
  }

  @AfterAll
  static void stop() {
    hdfs.close();
  }

  @Override
  Configuration configuration() {
    return hdfs.configuration();
  }

  @Override
  String newFolder() {
    return hdfs.newFolder();
  }

  /** HDFS itself forbids colons. */
  @Override
  String awkwardName() {
    return super.awkwardName().replace(":", "");
  }

  @Test
  void aPathWithoutSchemeOrHostIsQualifiedByTheDefaultFileSystem() {
    String root = "hdfs://" + URI.create(folder).getAuthority();
    Configuration hadoop = configuration();
    hadoop.set("fs.defaultFS", root);

    assertThat(Storages.qualify("/lake/t/", hadoop)).isEqualTo(root + "/lake/t");
    assertThat(Storages.qualify("hdfs:///lake/t", hadoop)).isEqualTo(root + "/lake/t");
    assertThat(Storages.qualify("t", hadoop)).startsWith(root + "/user/").endsWith("/t");
    assertThat(Storages.qualify("file:///lake/t", hadoop)).isEqualTo("/lake/t");
  }

  @Test
  void anUnknownStoreIsRefusedUntilItsRenameIsVouchedFor() throws IOException {
    Configuration hadoop = WrappedStorageTest.serving("other", Other.class);
    hadoop.setInt("dfs.replication", 1);
    String path = folder.replace("hdfs:", "other:") + "/file";

    assertThatThrownBy(() -> Storages.of(hadoop).createIfAbsent(path, ByteSource.empty()))
        .isInstanceOf(LockstepException.class)
        .hasMessageContaining("fs.other.lockstep.atomic.rename=true");
    assertThat(storage.list(folder)).isEmpty();

    hadoop.setBoolean("fs.other.lockstep.atomic.rename", true);
    assertThat(Storages.of(hadoop).createIfAbsent(path, ByteSource.empty())).isTrue();
    assertThat(Storages.of(hadoop).createIfAbsent(path, ByteSource.empty())).isFalse();
  }

  static class Other extends DistributedFileSystem {
    @Override
    public void initialize(URI uri, Configuration hadoop) throws IOException {
      super.initialize(URI.create("hdfs://" + uri.getAuthority()), hadoop);
    }

    @Override
    public URI getUri() {
      return URI.create("other://" + super.getUri().getAuthority());
    }
  }
}
