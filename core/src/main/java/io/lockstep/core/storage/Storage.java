package io.lockstep.core.storage;

import com.google.common.io.ByteSource;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * All the I/O of a sync. Paths are absolute and not URI-encoded, as Hadoop prints them. Reading a
 * missing file throws {@link FileNotFoundException}; writing makes missing folders. Thread-safe.
 */
public interface Storage {
  SeekableInputStream open(String path) throws IOException;

  Optional<FileInfo> stat(String path) throws IOException;

  /** The direct children of a folder in no order; none if it is missing. */
  List<FileInfo> list(String folder) throws IOException;

  /** Starts a file under a name that is new, and that nothing points at until it is closed. */
  OutputStream create(String path) throws IOException;

  /** Replaces a small file, atomically where the store can. */
  void overwrite(String path, byte[] content) throws IOException;

  /**
   * Atomically makes a whole file appear, unless it exists. After an exception the file may or may
   * not exist, and a client's own retry can answer false for a file that this very call wrote.
   */
  boolean createIfAbsent(String path, ByteSource content) throws IOException;

  /** Deletes one file, never a folder. A missing file is no error. */
  void delete(String path) throws IOException;

  default byte[] read(String path) throws IOException {
    try (InputStream in = open(path)) {
      return in.readAllBytes();
    }
  }

  default Optional<byte[]> readIfPresent(String path) throws IOException {
    try {
      return Optional.of(read(path));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }
}
