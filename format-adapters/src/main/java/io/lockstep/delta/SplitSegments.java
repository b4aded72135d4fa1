package io.lockstep.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Closer;
import com.google.common.io.FileBackedOutputStream;
import io.lockstep.delta.LogFolder.Segment;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * Sorts the file actions of commits that are too large for memory into shares on local disk, so
 * that work on one share at a time reads each commit once in all.
 */
final class SplitSegments implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;

  private final LogReader reader;
  private final int shares;
  private final ToIntFunction<String> shareOfKey;
  private final Map<Segment, List<FileBackedOutputStream>> split = new HashMap<>();
  private final Closer spools = Closer.create();

  /** A group whose share is negative is left out. */
  SplitSegments(LogReader reader, int shares, ToIntFunction<String> shareOfKey) {
    this.reader = reader;
    this.shares = shares;
    this.shareOfKey = shareOfKey;
  }

  /** The lines of a segment that a share needs, and perhaps others. */
  InputStream open(Segment segment, int share) throws IOException {
    if (shares == 1) {
      return reader.open(segment);
    }
    if (!split.containsKey(segment)) {
      split.put(segment, split(segment));
    }
    return requireNonNull(split.get(segment)).get(share).asByteSource().openStream();
  }

  @Override
  public void close() throws IOException {
    spools.close();
  }

  private List<FileBackedOutputStream> split(Segment segment) throws IOException {
    List<FileBackedOutputStream> files = new ArrayList<>();
    try (Closer streams = Closer.create()) {
      List<OutputStream> outputs = new ArrayList<>();
      while (files.size() < shares) {
        FileBackedOutputStream file = new FileBackedOutputStream(0);
        spools.register(file::reset);
        files.add(file);
        outputs.add(streams.register(new BufferedOutputStream(file, BUFFER_BYTES)));
      }
      BufferedReader lines =
          streams.register(
              new BufferedReader(new InputStreamReader(reader.open(segment), UTF_8), BUFFER_BYTES));
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        reader.context().tasks().noteProgress();
        int share = line.isBlank() ? -1 : shareOfKey.applyAsInt(Action.keyOf(line));
        if (share >= 0) {
          outputs.get(share).write(line.getBytes(UTF_8));
          outputs.get(share).write('\n');
        }
      }
    }
    return files;
  }
}
