package io.lockstep.testing;

import io.lockstep.testing.Request.Kind;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.UUID;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Options.ChecksumOpt;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.functional.CallableRaisingIOE;

/**
 * The local disk as a {@link Probe} sees it: one request for each call, no checksum files and no
 * forked processes. Like hadoop-aws 3.4.2 it offers a conditional create, so that atomic commits
 * are counted, delayed and failed like any other call.
 */
public final class ProbedFileSystem extends LocalFileSystem {
  private static final String CONDITIONAL = "fs.option.create.conditional.overwrite";

  public ProbedFileSystem() {
    super(new Disk());
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    Request request = begin(Kind.OPEN, path);
    FSDataInputStream in = fs.open(path, bufferSize);
    try {
      probe().end(request, 0);
    } catch (IOException e) {
      in.close();
      throw e;
    }
    return in;
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return call(Kind.STAT, path, () -> fs.getFileStatus(path));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    return call(Kind.LIST, path, () -> fs.listStatus(path));
  }

  @Override
  public RemoteIterator<FileStatus> listStatusIterator(Path path) throws IOException {
    return call(Kind.LIST, path, () -> fs.listStatusIterator(path));
  }

  @Override
  public RemoteIterator<LocatedFileStatus> listLocatedStatus(Path path) throws IOException {
    return call(Kind.LIST, path, () -> fs.listLocatedStatus(path));
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    return call(Kind.RENAME, to, () -> fs.rename(from, to));
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    return call(Kind.DELETE, path, () -> fs.delete(path, recursive));
  }

  @Override
  public boolean mkdirs(Path path) throws IOException {
    return call(Kind.MAKE_FOLDER, path, () -> fs.mkdirs(path));
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    return mkdirs(path);
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    return upload(Kind.CREATE, path, overwrite);
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      EnumSet<CreateFlag> flags,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress,
      ChecksumOpt checksum)
      throws IOException {
    return upload(Kind.CREATE, path, flags.contains(CreateFlag.OVERWRITE));
  }

  @Override
  public FSDataOutputStreamBuilder<?, ?> createFile(Path path) {
    return new Creation(path).create().overwrite(true);
  }

  @Override
  public boolean hasPathCapability(Path path, String capability) throws IOException {
    return capability.equals(CONDITIONAL) || super.hasPathCapability(path, capability);
  }

  private FSDataOutputStream upload(Kind kind, Path path, boolean overwrite) throws IOException {
    Request request = begin(kind, path);
    File target = pathToFile(path);
    if (!overwrite && target.exists()) {
      throw new FileAlreadyExistsException(path.toString());
    }
    Files.createDirectories(target.getParentFile().toPath());
    File written =
        kind == Kind.CREATE ? target : new File(target.getParent(), ".put-" + UUID.randomUUID());
    OutputStream out =
        new BufferedOutputStream(new FileOutputStream(written)) {
          private boolean closed;

          @Override
          public void close() throws IOException {
            if (!closed) {
              closed = true;
              super.close();
              long length = written.length();
              if (kind == Kind.CREATE_IF_ABSENT) {
                link(written, target);
              }
              probe().end(request, length);
            }
          }
        };
    return new FSDataOutputStream(out, null);
  }

  private static void link(File written, File target) throws IOException {
    try {
      Files.createLink(target.toPath(), written.toPath());
    } catch (java.nio.file.FileAlreadyExistsException e) {
      throw new FileAlreadyExistsException(target.toString());
    } finally {
      Files.delete(written.toPath());
    }
  }

  private <T> T call(Kind kind, Path path, CallableRaisingIOE<T> call) throws IOException {
    Request request = begin(kind, path);
    T result = call.apply();
    probe().end(request, 0);
    return result;
  }

  private Request begin(Kind kind, Path path) throws IOException {
    return probe().begin(kind, path.toUri().getPath());
  }

  private Probe probe() {
    return Probe.of(getConf());
  }

  private final class Creation extends FSDataOutputStreamBuilder<FSDataOutputStream, Creation> {
    Creation(Path path) {
      super(ProbedFileSystem.this, path);
    }

    @Override
    public Creation getThisBuilder() {
      return this;
    }

    @Override
    public FSDataOutputStream build() throws IOException {
      return getMandatoryKeys().contains(CONDITIONAL)
          ? upload(Kind.CREATE_IF_ABSENT, getPath(), true)
          : upload(Kind.CREATE, getPath(), getFlags().contains(CreateFlag.OVERWRITE));
    }
  }

  /** Hadoop forks {@code chmod} to set permissions and {@code ls} to read them. */
  private static final class Disk extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission permission) {}

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      BasicFileAttributes found;
      try {
        found = Files.readAttributes(pathToFile(path).toPath(), BasicFileAttributes.class);
      } catch (FileSystemException e) {
        throw new FileNotFoundException(path + " does not exist");
      }
      return new FileStatus(
          found.size(),
          found.isDirectory(),
          1,
          getDefaultBlockSize(path),
          found.lastModifiedTime().toMillis(),
          makeQualified(path));
    }
  }
}
