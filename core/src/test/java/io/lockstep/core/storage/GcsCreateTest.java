package io.lockstep.core.storage;

import static io.lockstep.core.storage.StorageContract.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteSource;
import io.lockstep.core.LockstepException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

/** Against a stand-in that answers as Google's connector is documented to. */
class GcsCreateTest {
  private static final Map<Path, byte[]> OBJECTS = new ConcurrentHashMap<>();

  private final Storage storage = Storages.of(WrappedStorageTest.serving("gs", Bucket.class));
  private final String path = "gs://bucket/" + UUID.randomUUID();

  @Test
  void onlyTheFirstCreateWins() throws IOException {
    assertThat(storage.createIfAbsent(path, ByteSource.wrap(bytes("first")))).isTrue();
    assertThat(storage.createIfAbsent(path, ByteSource.wrap(bytes("second")))).isFalse();
    assertThat(OBJECTS.get(new Path(path))).isEqualTo(bytes("first"));
  }

  @Test
  void aRivalThatFinishesDuringTheUploadWins() throws IOException {
    ByteSource overtaken =
        new ByteSource() {
          @Override
          public InputStream openStream() throws IOException {
            storage.createIfAbsent(path, ByteSource.wrap(bytes("rival")));
            return InputStream.nullInputStream();
          }
        };

    assertThat(storage.createIfAbsent(path, overtaken)).isFalse();
    assertThat(OBJECTS.get(new Path(path))).isEqualTo(bytes("rival"));
  }

  @Test
  void aPartOfTheContentIsNeverPublished() {
    ByteSource broken =
        new ByteSource() {
          @Override
          public InputStream openStream() throws IOException {
            throw new IOException("The content broke");
          }
        };

    assertThatThrownBy(() -> storage.createIfAbsent(path, broken)).isInstanceOf(IOException.class);
    assertThat(OBJECTS).doesNotContainKey(new Path(path));
  }

  @Test
  void theSameCallsAreNotTrustedOnAnUnknownS3Connector() {
    Storage emrfs = Storages.of(WrappedStorageTest.serving("s3", Bucket.class));

    assertThatThrownBy(() -> emrfs.createIfAbsent("s3://bucket/file", ByteSource.empty()))
        .isInstanceOf(LockstepException.class)
        .hasMessageContaining("s3a://");
  }

  /** A wrapper of nothing, so that only the calls under test need to exist. */
  static class Bucket extends FilterFileSystem {
    private URI uri;

    @Override
    public void initialize(URI name, Configuration hadoop) {
      uri = name;
    }

    @Override
    public URI getUri() {
      return uri;
    }

    @Override
    public boolean hasPathCapability(Path path, String capability) {
      return false;
    }

    @Override
    public FSDataOutputStream create(Path path, boolean overwrite) throws IOException {
      assertThat(overwrite).isFalse();
      if (OBJECTS.containsKey(path)) {
        throw new FileAlreadyExistsException(path.toString());
      }
      OutputStream upload =
          new ByteArrayOutputStream() {
            @Override
            public void close() throws IOException {
              if (OBJECTS.putIfAbsent(path, toByteArray()) != null) {
                throw new IOException("Upload failed", new IOException("412 Precondition Failed"));
              }
            }
          };
      return new FSDataOutputStream(upload, null);
    }
  }
}
