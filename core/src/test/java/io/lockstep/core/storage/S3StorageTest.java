package io.lockstep.core.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteSource;
import io.lockstep.testing.Minio;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

class S3StorageTest extends StorageContract {
  @Override
  Configuration configuration() {
    return Minio.shared().configuration();
  }

  @Override
  String newFolder() {
    return Minio.shared().newFolder();
  }

  @Test
  void theCommitIsEncryptedAsTheWriterAsked() throws IOException {
    Configuration hadoop = uncached();
    hadoop.set("fs.s3a.encryption.algorithm", "AES256");
    hadoop.setBoolean("fs.s3a.audit.enabled", true);
    hadoop.setBoolean("fs.s3a.audit.reject.out.of.span.operations", true);
    Path path = new Path(folder + "/commit");

    assertThat(Storages.of(hadoop).createIfAbsent(path.toString(), ByteSource.wrap(bytes("x"))))
        .isTrue();

    byte[] algorithm =
        path.getFileSystem(hadoop).getXAttr(path, "header.x-amz-server-side-encryption");
    assertThat(new String(algorithm, UTF_8)).isEqualTo("AES256");
  }

  @Test
  void aWrongKeyIsDeniedAndStaysOutOfTheError() {
    Configuration hadoop = uncached();
    hadoop.set("fs.s3a.secret.key", "mistyped-secret");
    hadoop.setInt("fs.s3a.attempts.maximum", 0); // Some SDKs retry a bad signature for minutes.
    ByteSource content = ByteSource.wrap(bytes("x"));

    assertThatThrownBy(() -> Storages.of(hadoop).createIfAbsent(folder + "/x", content))
        .isInstanceOf(AccessDeniedException.class)
        .hasMessageNotContaining("mistyped-secret");
  }

  @Test
  void aPublishedPathLeadsToTheSameObject() throws IOException {
    storage.overwrite(folder + "/file", bytes("x"));

    assertThat(storage.read(Storages.published(folder) + "/file")).isEqualTo(bytes("x"));
  }

  private Configuration uncached() {
    Configuration hadoop = configuration();
    hadoop.setBoolean("fs.s3a.impl.disable.cache", true);
    return hadoop;
  }
}
