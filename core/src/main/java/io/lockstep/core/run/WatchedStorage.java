package io.lockstep.core.run;

import com.google.common.io.ByteSource;
import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.apache.iceberg.io.SeekableInputStream;

/** Counts a sync's requests, and reports each answer from the store as progress. */
public final class WatchedStorage implements Storage {
  private final Storage storage;
  private final Tasks tasks;
  private final LongAdder requests = new LongAdder();

  public WatchedStorage(Storage storage, Tasks tasks) {
    this.storage = storage;
    this.tasks = tasks;
  }

  public long requests() {
    return requests.sum();
  }

  @Override
  public SeekableInputStream open(String path) throws IOException {
    return request(path, storage::open);
  }

  @Override
  public byte[] read(String path) throws IOException {
    return request(path, storage::read);
  }

  @Override
  public Optional<FileInfo> stat(String path) throws IOException {
    return request(path, storage::stat);
  }

  @Override
  public List<FileInfo> list(String folder) throws IOException {
    return request(folder, storage::list);
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return request(path, storage::create);
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    command(path, at -> storage.overwrite(at, content));
  }

  @Override
  public boolean createIfAbsent(String path, ByteSource content) throws IOException {
    return request(path, at -> storage.createIfAbsent(at, content));
  }

  @Override
  public void delete(String path) throws IOException {
    command(path, storage::delete);
  }

  private void command(String path, Tasks.Action<String> call) throws IOException {
    request(
        path,
        at -> {
          call.accept(at);
          return true;
        });
  }

  private <R> R request(String path, Tasks.Work<String, R> call) throws IOException {
    requests.increment();
    try {
      return call.apply(path);
    } finally {
      tasks.noteProgress();
    }
  }
}
