package io.lockstep.core.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteSource;
import io.lockstep.testing.Probe;
import io.lockstep.testing.Request;
import io.lockstep.testing.Request.Kind;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The local disk behind the kinds of wrapper that people configure. */
class WrappedStorageTest {
  @TempDir Path temp;

  @Nested
  class FilterOverChecksums extends Wrapped {
    @Override
    Configuration configuration() {
      return serving("file", Filter.class);
    }
  }

  @Nested
  class OwnScheme extends Wrapped {
    @Override
    Configuration configuration() {
      return serving("mine", Mine.class);
    }

    @Override
    String newFolder() {
      return "mine:" + temp;
    }
  }

  @Nested
  class MountTable extends Wrapped {
    @Override
    Configuration configuration() {
      Configuration hadoop = serving("mine", Mine.class);
      hadoop.set("fs.viewfs.mounttable.cluster.link./lake", "mine:" + temp);
      hadoop.setBoolean("fs.viewfs.impl.disable.cache", true);
      return hadoop;
    }

    @Override
    String newFolder() {
      return "viewfs://cluster/lake/table";
    }
  }

  @Nested
  class WithConditionalCreate extends Wrapped {
    private final Probe probe = Probe.create();

    @Override
    Configuration configuration() {
      return probe.configuration();
    }

    @Test
    void eachMethodIsOneCallToTheConfiguredFileSystem() throws IOException {
      storage.create(folder + "/a").close();
      storage.overwrite(folder + "/b", bytes("b"));
      storage.createIfAbsent(folder + "/c", ByteSource.empty());
      storage.read(folder + "/b");
      storage.stat(folder + "/b");
      storage.list(folder);
      storage.delete(folder + "/b");

      assertThat(probe.requests())
          .extracting(Request::kind)
          .containsExactly(
              Kind.CREATE,
              Kind.CREATE,
              Kind.CREATE_IF_ABSENT,
              Kind.OPEN,
              Kind.STAT,
              Kind.LIST,
              Kind.DELETE);
    }
  }

  abstract class Wrapped extends StorageContract {
    @Override
    String newFolder() {
      return temp.toString();
    }

    @Override
    String awkwardName() {
      return "a b%20c#d?e:f+";
    }
  }

  static Configuration serving(String scheme, Class<? extends FileSystem> type) {
    Configuration hadoop = new Configuration();
    hadoop.set("fs." + scheme + ".impl", type.getName());
    hadoop.setBoolean("fs." + scheme + ".impl.disable.cache", true);
    return hadoop;
  }

  static class Filter extends FilterFileSystem {
    Filter() {
      super(new LocalFileSystem());
    }
  }

  static class Mine extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("mine:///");
    }
  }
}
