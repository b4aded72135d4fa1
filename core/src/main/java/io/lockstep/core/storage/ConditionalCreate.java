package io.lockstep.core.storage;

import com.google.common.io.ByteSource;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Hadoop's own conditional create, which hadoop-aws offers from 3.4.2. */
record ConditionalCreate(FileSystem fs) implements AtomicCreate {
  private static final String OPTION = "fs.option.create.conditional.overwrite";

  static boolean isOfferedBy(FileSystem fs, Path path) throws IOException {
    try {
      return fs.hasPathCapability(path, OPTION);
    } catch (IllegalArgumentException e) {
      // A wrapper with a scheme of its own passed the path to a file system that disowns it.
      return false;
    }
  }

  @Override
  public boolean createIfAbsent(Path path, ByteSource content) throws IOException {
    FSDataOutputStreamBuilder<?, ?> builder = fs.createFile(path);
    builder.recursive();
    builder.must(OPTION, "true");
    try {
      FSDataOutputStream out = builder.build();
      try {
        content.copyTo(out);
      } catch (IOException | RuntimeException e) {
        // Closing would publish the part that was written.
        abort(out, e);
        throw e;
      }
      out.close();
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    } catch (IOException e) {
      if (S3ConditionalPut.isPreconditionFailure(e)) {
        return false;
      }
      throw e;
    }
  }

  private static void abort(FSDataOutputStream out, Exception failure) {
    try {
      out.abort();
    } catch (UnsupportedOperationException e) {
      failure.addSuppressed(e);
    }
  }
}
