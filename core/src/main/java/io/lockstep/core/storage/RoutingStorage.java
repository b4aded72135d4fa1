package io.lockstep.core.storage;

import com.google.common.base.Throwables;
import com.google.common.io.ByteSource;
import io.lockstep.core.config.ConfigException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.iceberg.io.SeekableInputStream;

/** Sends each call to the file system of its path. File systems are shared, so never closed. */
final class RoutingStorage implements Storage {
  /** Exact classes: a subclass is there because someone wants to see or change the calls. */
  private static final Set<String> STOCK_LOCAL =
      Set.of(
          "org.apache.hadoop.fs.LocalFileSystem",
          "org.apache.hadoop.fs.RawLocalFileSystem",
          "org.apache.hadoop.hive.ql.io.ProxyLocalFileSystem");

  private static final String LOCAL_ROOT = "file:";

  private final Configuration hadoop;
  private final Map<String, Storage> byRoot = new ConcurrentHashMap<>();

  RoutingStorage(Configuration hadoop) {
    this.hadoop = hadoop;
  }

  @Override
  public SeekableInputStream open(String path) throws IOException {
    return route(path).open(path);
  }

  @Override
  public byte[] read(String path) throws IOException {
    return route(path).read(path);
  }

  @Override
  public Optional<FileInfo> stat(String path) throws IOException {
    return route(path).stat(path);
  }

  @Override
  public List<FileInfo> list(String folder) throws IOException {
    return route(folder).list(folder);
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return route(path).create(path);
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    route(path).overwrite(path, content);
  }

  @Override
  public boolean createIfAbsent(String path, ByteSource content) throws IOException {
    return route(path).createIfAbsent(path, content);
  }

  @Override
  public void delete(String path) throws IOException {
    route(path).delete(path);
  }

  private Storage route(String path) throws IOException {
    String root = rootOf(path);
    Storage known = byRoot.get(root);
    return known != null ? known : connect(root);
  }

  private synchronized Storage connect(String root) throws IOException {
    Storage storage = byRoot.get(root);
    if (storage == null) {
      URI uri = new Path(root + "/").toUri();
      String scheme = Storages.servedScheme(uri.getScheme(), hadoop);
      Path top = new Path(scheme, uri.getAuthority(), "/");
      FileSystem fs = fileSystem(top);
      storage =
          STOCK_LOCAL.contains(fs.getClass().getName())
              ? new LocalStorage(hadoop)
              : new HadoopStorage(fs, top.toUri(), hadoop);
      byRoot.put(root, storage);
    }
    return storage;
  }

  private FileSystem fileSystem(Path top) throws IOException {
    try {
      return top.getFileSystem(hadoop);
    } catch (IOException | RuntimeException | NoClassDefFoundError e) {
      Throwable root = Throwables.getRootCause(e);
      if (root instanceof UnsupportedFileSystemException
          || root instanceof ClassNotFoundException) {
        throw new ConfigException(
            "Cannot reach %s: its Hadoop connector is missing (%s). Correct the path, or put the connector's jars on the class path."
                .formatted(top, root));
      }
      throw e;
    }
  }

  /** The scheme and authority. */
  private static String rootOf(String path) {
    if (path.startsWith("/")) {
      return LOCAL_ROOT;
    }
    int colon = path.indexOf(":/");
    if (colon < 0) {
      throw new IllegalArgumentException("Not an absolute path: " + path);
    }
    if (!path.startsWith("://", colon)) {
      return path.substring(0, colon + 1);
    }
    int end = path.indexOf('/', colon + 3);
    return end < 0 ? path : path.substring(0, end);
  }

  /** What follows the scheme and authority. */
  static String withinRoot(String path) {
    String rest = path.startsWith("/") ? path : path.substring(rootOf(path).length());
    return rest.isEmpty() ? "/" : rest;
  }
}
