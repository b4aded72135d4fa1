package io.lockstep.core.storage;

import com.google.common.io.ByteSource;
import io.lockstep.core.LockstepException;
import java.io.BufferedOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * The local disk without Hadoop, which forks {@code chmod} for each file that it creates. Files get
 * the permissions that Hadoop would give them. No checksum files are written, and one that another
 * tool left is removed when its file changes, since Hadoop's readers would fail on it.
 */
final class LocalStorage implements Storage {
  private static final int BUFFER_BYTES = 64 * 1024;

  private final FsPermission umask;

  LocalStorage(Configuration hadoop) {
    this.umask = FsPermission.getUMask(hadoop);
  }

  @Override
  public SeekableInputStream open(String path) throws IOException {
    try {
      return new ChannelInputStream(Files.newByteChannel(file(path)));
    } catch (NoSuchFileException e) {
      throw missing(path, e);
    }
  }

  @Override
  public byte[] read(String path) throws IOException {
    try {
      return Files.readAllBytes(file(path));
    } catch (NoSuchFileException e) {
      throw missing(path, e);
    }
  }

  @Override
  public Optional<FileInfo> stat(String path) throws IOException {
    return describe(file(path));
  }

  @Override
  public List<FileInfo> list(String folder) throws IOException {
    List<FileInfo> children = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(file(folder))) {
      for (Path entry : entries) {
        String name = name(entry);
        if (!(name.startsWith(".") && name.endsWith(".crc"))) {
          describe(entry).ifPresent(children::add);
        }
      }
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    } catch (DirectoryIteratorException e) {
      throw new IOException("Cannot list " + folder, e);
    }
    return children;
  }

  @Override
  public OutputStream create(String path) throws IOException {
    Path file = file(path);
    dropChecksum(file);
    return new BufferedOutputStream(start(file), BUFFER_BYTES);
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    Path file = file(path);
    Path scratch = file.resolveSibling(ScratchFiles.newName());
    try {
      write(scratch, ByteSource.wrap(content));
      dropChecksum(file);
      Files.move(scratch, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(scratch);
    }
  }

  /** A rename would replace the file; {@code link(2)} fails instead. */
  @Override
  public boolean createIfAbsent(String path, ByteSource content) throws IOException {
    Path file = file(path);
    Path scratch = file.resolveSibling(ScratchFiles.newName());
    try {
      write(scratch, content);
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        return false;
      }
      dropChecksum(file);
      return link(file, scratch);
    } finally {
      Files.deleteIfExists(scratch);
    }
  }

  @Override
  public void delete(String path) throws IOException {
    Path file = file(path);
    if (Files.isDirectory(file)) {
      throw new IOException("Cannot delete " + path + ": it is a folder.");
    }
    Files.deleteIfExists(file);
    dropChecksum(file);
  }

  private static boolean link(Path file, Path scratch) throws IOException {
    try {
      Files.createLink(file, scratch);
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    } catch (FileSystemException | UnsupportedOperationException e) {
      throw new IOException(
          ("Cannot commit %s with a hard link. If this mount has none, as with mounted buckets,"
                  + " use the store's own URI or set hoodie.lockstep.views.path.")
              .formatted(file),
          e);
    }
  }

  private void write(Path file, ByteSource content) throws IOException {
    try (OutputStream out = start(file)) {
      content.copyTo(out);
    }
  }

  private OutputStream start(Path file) throws IOException {
    makeFolder(Objects.requireNonNull(file.getParent()));
    OutputStream out = Files.newOutputStream(file);
    permit(file, FsPermission.getFileDefault());
    return out;
  }

  private void makeFolder(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      makeFolder(parent);
      Files.createDirectories(folder);
      permit(folder, FsPermission.getDirDefault());
    }
  }

  private void permit(Path path, FsPermission widest) {
    try {
      Files.setPosixFilePermissions(
          path, PosixFilePermissions.fromString(widest.applyUMask(umask).toString()));
    } catch (IOException | UnsupportedOperationException ignored) {
      // Some mounts have fixed permissions; the file is usable all the same.
    }
  }

  private static void dropChecksum(Path file) throws IOException {
    Path checksum = file.resolveSibling("." + name(file) + ".crc");
    if (Files.exists(checksum)) {
      Files.deleteIfExists(checksum);
    }
  }

  private static Optional<FileInfo> describe(Path file) throws IOException {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      return Optional.of(
          new FileInfo(
              name(file), found.isDirectory(), found.size(), found.lastModifiedTime().toMillis()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private static String name(Path file) {
    Path name = file.getFileName();
    return name == null ? "" : name.toString();
  }

  private static Path file(String path) {
    try {
      return Path.of(RoutingStorage.withinRoot(path));
    } catch (InvalidPathException e) {
      throw new LockstepException(
          ("Cannot use the local path %s: this JVM cannot spell it. Start it in a UTF-8 locale,"
                  + " for example with LC_ALL=C.UTF-8.")
              .formatted(path),
          e);
    }
  }

  private static FileNotFoundException missing(String path, NoSuchFileException cause) {
    FileNotFoundException missing = new FileNotFoundException(path + " does not exist");
    missing.initCause(cause);
    return missing;
  }
}
