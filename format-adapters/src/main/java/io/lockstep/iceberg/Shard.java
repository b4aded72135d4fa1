package io.lockstep.iceberg;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The manifests of one range of group keys. A group's files and deletes are all in one shard. */
record Shard(@Nullable ManifestRef data, @Nullable ManifestRef deletes) {
  static final Shard EMPTY = new Shard(null, null);

  /** No files, in one shard that starts at the least key. */
  static NavigableMap<String, Shard> none() {
    return new TreeMap<>(Map.of("", EMPTY));
  }

  int liveFiles() {
    return data == null ? 0 : data.liveFiles();
  }

  Stream<ManifestRef> manifests() {
    return Stream.of(data, deletes).filter(Objects::nonNull);
  }
}
