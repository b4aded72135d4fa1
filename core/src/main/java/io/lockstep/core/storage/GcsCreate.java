package io.lockstep.core.storage;

import com.google.common.base.Throwables;
import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Google's connector turns {@code create(path, false)} into an upload with the precondition that
 * the object has no generation yet, and the object appears whole on close.
 */
record GcsCreate(FileSystem fs) implements AtomicCreate {
  @Override
  public boolean createIfAbsent(Path path, ByteSource content) throws IOException {
    // The connector can finish a partial upload when its thread is interrupted, as a time limit
    // would do, so the upload gets a thread that nobody else knows.
    FutureTask<Boolean> upload = new FutureTask<>(() -> upload(path, content));
    Thread thread = new Thread(upload, "lockstep-gcs-create");
    thread.setDaemon(true);
    thread.start();
    try {
      return upload.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while creating " + path);
    } catch (ExecutionException e) {
      throw new IOException("Cannot create %s: %s".formatted(path, e.getCause()), e.getCause());
    }
  }

  private boolean upload(Path path, ByteSource content) throws IOException {
    try {
      OutputStream out = fs.create(path, false);
      // Left open after a failure: closing would publish the part that was written.
      content.copyTo(out);
      out.close();
      return true;
    } catch (FileAlreadyExistsException | java.nio.file.FileAlreadyExistsException e) {
      return false;
    } catch (IOException e) {
      if (Throwables.getCausalChain(e).stream()
          .anyMatch(cause -> String.valueOf(cause.getMessage()).contains("412 Precondition"))) {
        return false;
      }
      throw e;
    }
  }
}
