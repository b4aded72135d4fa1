package io.lockstep.core.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.io.ByteSource;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every store must do. */
abstract class StorageContract {
  private static final int RACERS = 8;

  Storage storage;
  String folder;

  abstract Configuration configuration();

  abstract String newFolder();

  /** The characters that a folder's name may hold in this store. */
  String awkwardName() {
    return "a b%20c#d?e:f+東京é";
  }

  @BeforeEach
  void connect() {
    storage = Storages.of(configuration());
    folder = newFolder();
  }

  @Test
  void missingThingsAreEmptyOrNotFound() throws IOException {
    String missing = folder + "/no/file";

    assertThat(storage.stat(missing)).isEmpty();
    assertThat(storage.list(missing)).isEmpty();
    assertThat(storage.readIfPresent(missing)).isEmpty();
    assertThatThrownBy(() -> storage.open(missing)).isInstanceOf(FileNotFoundException.class);
    storage.delete(missing);
  }

  @Test
  void listsDirectChildrenOnly() throws IOException {
    try (OutputStream out = storage.create(folder + "/file")) {
      out.write(bytes("abc"));
    }
    storage.overwrite(folder + "/sub/deep", bytes("x"));

    assertThat(storage.list(folder))
        .extracting(FileInfo::name, FileInfo::folder)
        .containsExactlyInAnyOrder(tuple("file", false), tuple("sub", true));
    assertThat(storage.list(folder + "/file")).isEmpty();
    FileInfo file = storage.stat(folder + "/file").orElseThrow();
    assertThat(file.sizeBytes()).isEqualTo(3);
    assertThat(file.modifiedMillis()).isPositive();
  }

  @Test
  void seeksAndReadsALargeFile() throws IOException {
    byte[] content = new byte[6 << 20];
    new Random(1).nextBytes(content);
    assertThat(storage.createIfAbsent(folder + "/big", ByteSource.wrap(content))).isTrue();

    try (SeekableInputStream in = storage.open(folder + "/big")) {
      in.seek(content.length - 1);
      assertThat(in.read()).isEqualTo(Byte.toUnsignedInt(content[content.length - 1]));
      assertThat(in.read()).isEqualTo(-1);
      in.seek(10);
      assertThat(in.readNBytes(5)).isEqualTo(Arrays.copyOfRange(content, 10, 15));
      assertThat(in.getPos()).isEqualTo(15);
      assertThat(in.readAllBytes()).isEqualTo(Arrays.copyOfRange(content, 15, content.length));
    }
  }

  @Test
  void overwriteReplacesAndCreateIfAbsentDoesNot() throws IOException {
    String path = folder + "/file";
    storage.overwrite(path, bytes("a longer first text"));
    storage.overwrite(path, bytes("second"));

    assertThat(storage.createIfAbsent(path, ByteSource.wrap(bytes("third")))).isFalse();
    assertThat(storage.read(path)).isEqualTo(bytes("second"));
    assertThat(storage.list(folder)).extracting(FileInfo::name).containsExactly("file");
  }

  @Test
  void deleteSparesWhatAFolderHolds() throws IOException {
    storage.overwrite(folder + "/sub/file", bytes("x"));

    assertThatThrownBy(() -> storage.delete(folder + "/sub")).isInstanceOf(IOException.class);
    assertThat(storage.stat(folder + "/sub/file")).isPresent();
    storage.delete(folder + "/sub/file");
    assertThat(storage.stat(folder + "/sub/file")).isEmpty();
  }

  @Test
  void awkwardCharactersMeanWhatTheyMeanToHadoop() throws IOException {
    String path = folder + "/" + awkwardName() + "/v 1%.json";

    assertThat(storage.createIfAbsent(path, ByteSource.wrap(bytes("x")))).isTrue();

    assertThat(storage.list(folder)).extracting(FileInfo::name).containsExactly(awkwardName());
    assertThat(storage.read(path)).isEqualTo(bytes("x"));
    try (InputStream in = new Path(path).getFileSystem(configuration()).open(new Path(path))) {
      assertThat(in.readAllBytes()).isEqualTo(bytes("x"));
    }
  }

  @Test
  void contentThatFailsHalfwayLeavesNoFile() throws IOException {
    ByteSource broken =
        new ByteSource() {
          @Override
          public InputStream openStream() throws IOException {
            throw new IOException("The content broke");
          }

          @Override
          public long size() {
            return 4;
          }
        };
    ByteSource content = ByteSource.concat(ByteSource.wrap(new byte[100_000]), broken);

    assertThatThrownBy(() -> storage.createIfAbsent(folder + "/file", content))
        .isInstanceOf(IOException.class);
    assertThat(storage.stat(folder + "/file")).isEmpty();
  }

  @Test
  void exactlyOneRacerWinsAndItsContentIsWhole() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(RACERS);
    try {
      for (int round = 0; round < 10; round++) {
        String path = folder + "/race/" + round;
        CyclicBarrier start = new CyclicBarrier(RACERS);
        List<Callable<String>> racers = new ArrayList<>();
        for (int racer = 0; racer < RACERS; racer++) {
          String text = Integer.toString(racer).repeat(20_000);
          racers.add(
              () -> {
                start.await();
                return storage.createIfAbsent(path, ByteSource.wrap(bytes(text))) ? text : "";
              });
        }
        StringBuilder winners = new StringBuilder();
        for (Future<String> result : threads.invokeAll(racers)) {
          winners.append(result.get());
        }
        assertThat(storage.read(path)).hasSize(20_000).isEqualTo(bytes(winners.toString()));
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(storage.list(folder + "/race")).hasSize(10);
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
