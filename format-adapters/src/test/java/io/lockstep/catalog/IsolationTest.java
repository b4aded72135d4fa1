package io.lockstep.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import io.lockstep.core.catalog.CatalogFollower;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Catalogs behind a child-first loader, as in the bundle, in a writer with no Hive and no AWS SDK.
 */
class IsolationTest {
  private static final String CLIENTS = ".*(\\.hive\\.|\\.thrift\\.|amazon).*";

  private final PrivateLoader loader = new PrivateLoader();

  @TempDir Path folder;

  @Test
  void loadsNoClientWithoutACatalog() throws Exception {
    assertThat(sync("", Map.of())).isEqualTo(0);
    assertThat(loader.asked)
        .contains(Catalogs.class.getName())
        .noneMatch(name -> name.matches(CLIENTS) || name.matches("io.lockstep.*Client"));
  }

  @Test
  void namesTheMissingHiveArtifact() {
    assertThatThrownBy(() -> sync("hive", Map.of("uri", "127.0.0.1")))
        .hasMessageContaining("Add org.apache.hive:hive-metastore");
  }

  @Test
  void namesTheMissingGlueArtifact() {
    assertThatThrownBy(() -> sync("glue", Map.of("endpoint", "http://127.0.0.1")))
        .hasMessageContaining("Add software.amazon.awssdk:glue");
  }

  private Object sync(String catalog, Map<String, String> options) throws Exception {
    Map<String, String> properties = new HashMap<>(Map.of(Setting.CATALOGS.key(), catalog));
    options.forEach(
        (key, value) -> properties.put(Settings.CATALOG_PREFIX + catalog + "." + key, value));
    Object sync =
        loader
            .loadClass(Sync.class.getName())
            .getConstructor(Path.class, Map.class)
            .newInstance(folder, properties);
    return ((Callable<?>) sync).call();
  }

  /** Has each follower follow a new table, and counts them. */
  public record Sync(Path folder, Map<String, String> properties) implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
      SampleTable table = new SampleTable(folder.resolve("table"), "orders");
      int followers = 0;
      for (CatalogFollower follower :
          Catalogs.configured(Settings.parse(properties), new Configuration())) {
        follower.follow(table.head(follower.format()));
        followers++;
      }
      return followers;
    }
  }

  private static final class PrivateLoader extends ClassLoader {
    final Set<String> asked = ConcurrentHashMap.newKeySet();

    @Override
    public URL getResource(String name) {
      return name.replace('/', '.').matches(CLIENTS) ? null : super.getResource(name);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve)
        throws ClassNotFoundException {
      asked.add(name);
      URL file = getResource(name.replace('.', '/') + ".class");
      if (file == null) {
        throw new ClassNotFoundException(name);
      }
      if (!name.matches("(io.lockstep|org.apache.iceberg).*")) {
        return super.loadClass(name, resolve);
      }
      try {
        Class<?> loaded = findLoadedClass(name);
        byte[] bytes = Resources.toByteArray(file);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
