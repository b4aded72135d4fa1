package io.lockstep.core.storage;

import com.google.common.io.ByteSource;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.iceberg.io.SeekableInputStream;

/** One Hadoop file system. Each method is one call to it, wherever the store allows. */
final class HadoopStorage implements Storage {
  private final FileSystem fs;
  private final URI root;
  private final Configuration hadoop;

  HadoopStorage(FileSystem fs, URI root, Configuration hadoop) {
    this.fs = fs;
    this.root = root;
    this.hadoop = hadoop;
  }

  @Override
  public SeekableInputStream open(String path) throws IOException {
    return new Input(fs.open(path(path)));
  }

  @Override
  public Optional<FileInfo> stat(String path) throws IOException {
    try {
      return Optional.of(describe(fs.getFileStatus(path(path))));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  @Override
  public List<FileInfo> list(String folder) throws IOException {
    Path parent = path(folder);
    List<FileInfo> children = new ArrayList<>();
    try {
      for (FileStatus status : fs.listStatus(parent)) {
        // Hadoop lists a file as its own child.
        if (!status.getPath().toUri().getPath().equals(parent.toUri().getPath())) {
          children.add(describe(status));
        }
      }
    } catch (FileNotFoundException e) {
      return List.of();
    }
    return children;
  }

  @Override
  public OutputStream create(String path) throws IOException {
    // The name is new, so the probe that overwrite=false costs would be wasted.
    return fs.create(path(path), true);
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    Path target = path(path);
    // HDFS shows a file while it is written. The scheme goes first: the class may be absent.
    if ("hdfs".equals(root.getScheme()) && fs instanceof DistributedFileSystem hdfs) {
      RenameCreate.viaScratch(
          fs,
          target,
          ByteSource.wrap(content),
          scratch -> {
            hdfs.rename(scratch, target, Options.Rename.OVERWRITE);
            return true;
          });
      return;
    }
    try (OutputStream out = fs.create(target, true)) {
      out.write(content);
    }
  }

  @Override
  public boolean createIfAbsent(String path, ByteSource content) throws IOException {
    Path target = path(path);
    return AtomicCreates.choose(fs, target, hadoop).createIfAbsent(target, content);
  }

  @Override
  public void delete(String path) throws IOException {
    fs.delete(path(path), false);
  }

  private Path path(String path) {
    return new Path(root.getScheme(), root.getAuthority(), RoutingStorage.withinRoot(path));
  }

  private static FileInfo describe(FileStatus status) {
    return new FileInfo(
        status.getPath().getName(),
        status.isDirectory(),
        status.getLen(),
        status.getModificationTime());
  }

  private static final class Input extends SeekableInputStream {
    private final FSDataInputStream in;

    Input(FSDataInputStream in) {
      this.in = in;
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public int read() throws IOException {
      return in.read();
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      return in.read(target, offset, length);
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
