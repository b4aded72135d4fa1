package io.lockstep.cli.verify;

import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.storage.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** Lets Iceberg's library read through {@link Storage}, and nothing else. */
@SuppressWarnings("serial") // It never leaves the process.
record ReadOnlyFiles(Storage storage) implements FileIO {
  @Override
  public InputFile newInputFile(String path) {
    return new Input(storage, path);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw new UnsupportedOperationException("Verifying writes nothing");
  }

  @Override
  public void deleteFile(String path) {
    throw new UnsupportedOperationException("Verifying deletes nothing");
  }

  private record Input(Storage storage, String location) implements InputFile {
    @Override
    public long getLength() {
      return stat().orElseThrow(this::missing).sizeBytes();
    }

    @Override
    public boolean exists() {
      return stat().isPresent();
    }

    @Override
    public SeekableInputStream newStream() {
      try {
        return storage.open(location);
      } catch (FileNotFoundException e) {
        throw missing();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private Optional<FileInfo> stat() {
      try {
        return storage.stat(location);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /** Of the one type that Iceberg does not try again. */
    private RuntimeException missing() {
      return new NotFoundException("%s is missing", location);
    }
  }
}
