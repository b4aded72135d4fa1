package io.lockstep.core.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest extends StorageContract {
  @TempDir Path temp;

  @Override
  Configuration configuration() {
    return new Configuration();
  }

  @Override
  String newFolder() {
    return temp.toString();
  }

  /** The JVM can spell other letters in a file name only in a UTF-8 locale. */
  @Override
  String awkwardName() {
    boolean unicode = System.getProperty("sun.jnu.encoding").equals("UTF-8");
    return unicode ? super.awkwardName() : "a b%20c#d?e:f+";
  }

  @Test
  void checksumsLeftByHadoopDoNotOutliveTheirContent() throws IOException {
    FileSystem stock = FileSystem.getLocal(new Configuration());
    for (String name : new String[] {"replaced", "remade"}) {
      try (OutputStream out = stock.create(new org.apache.hadoop.fs.Path(local(name)))) {
        out.write(bytes("old"));
      }
    }
    Files.delete(temp.resolve("remade"));

    storage.overwrite(folder + "/replaced", bytes("new"));
    storage.createIfAbsent(folder + "/remade", ByteSource.wrap(bytes("new")));

    for (String name : new String[] {"replaced", "remade"}) {
      try (InputStream in = stock.open(new org.apache.hadoop.fs.Path(local(name)))) {
        assertThat(in.readAllBytes()).isEqualTo(bytes("new"));
      }
    }
  }

  @Test
  void commitsFollowHadoopsUmask() throws IOException {
    Configuration hadoop = configuration();
    hadoop.set("fs.permissions.umask-mode", "007");

    Storages.of(hadoop).createIfAbsent(folder + "/log/file", ByteSource.empty());

    assertThat(permissions("log/file")).isEqualTo("rw-rw----");
    assertThat(permissions("log")).isEqualTo("rwxrwx---");
  }

  @Test
  void aPathWithoutSchemeIsLocalWhateverTheDefaultFileSystem() throws IOException {
    Configuration hadoop = configuration();
    hadoop.set("fs.defaultFS", "absent://nowhere");

    Storages.of(hadoop).overwrite(local("file"), bytes("x"));

    assertThat(temp.resolve("file")).hasContent("x");
    assertThat(storage.read("file:" + local("file"))).isEqualTo(bytes("x"));
    assertThat(storage.read("file://" + local("file"))).isEqualTo(bytes("x"));
  }

  private String local(String name) {
    return temp.resolve(name).toString();
  }

  private String permissions(String name) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(temp.resolve(name)));
  }
}
