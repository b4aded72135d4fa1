package io.lockstep.core.storage;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** For HDFS and ABFS, whose rename is atomic and fails if the destination exists. */
record RenameCreate(FileSystem fs) implements AtomicCreate {
  @Override
  public boolean createIfAbsent(Path path, ByteSource content) throws IOException {
    return viaScratch(fs, path, content, scratch -> rename(scratch, path));
  }

  private boolean rename(Path scratch, Path path) throws IOException {
    try {
      if (fs.rename(scratch, path)) {
        return true;
      }
    } catch (FileAlreadyExistsException e) {
      return false;
    }
    // Hadoop answers false for many reasons, and only one of them is a lost race.
    if (fs.exists(path)) {
      return false;
    }
    throw new IOException("Cannot rename %s to %s.".formatted(scratch, path));
  }

  /** Writes a scratch file next to {@code path}, and deletes it unless {@code move} took it. */
  static boolean viaScratch(FileSystem fs, Path path, ByteSource content, Move move)
      throws IOException {
    Path scratch = new Path(path.getParent(), ScratchFiles.newName());
    boolean moved = false;
    try {
      try (OutputStream out = fs.create(scratch, true)) {
        content.copyTo(out);
      }
      moved = move.from(scratch);
      return moved;
    } finally {
      if (!moved) {
        discard(fs, scratch);
      }
    }
  }

  private static void discard(FileSystem fs, Path scratch) {
    try {
      fs.delete(scratch, false);
    } catch (IOException ignored) {
      // The outcome of the write matters more, and leftovers are collected later.
    }
  }

  /** Gives a scratch file its real name, or answers false. */
  @FunctionalInterface
  interface Move {
    boolean from(Path scratch) throws IOException;
  }
}
