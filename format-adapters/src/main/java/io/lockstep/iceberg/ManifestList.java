package io.lockstep.iceberg;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.lockstep.core.Json;
import io.lockstep.core.storage.Storage;
import io.lockstep.core.view.Retired;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericRecord;

/**
 * A snapshot's manifest list. Its header says where each shard's keys start, so that the list alone
 * locates a file, and what the snapshot retired.
 *
 * @param shards by their least possible key; the first starts at the empty key
 * @param retired with own files relative to the view's own folder
 */
record ManifestList(NavigableMap<String, Shard> shards, Retired retired) {
  private static final String SHARDS = "lockstep.shards";
  private static final String RETIRED = "lockstep.retired";

  static ManifestList read(Storage storage, String path) throws IOException {
    try (DataFileStream<GenericRecord> file = AvroFiles.open(storage, path)) {
      Iterator<JsonNode> starts = Json.MAPPER.readTree(file.getMeta(SHARDS)).elements();
      NavigableMap<String, Shard> shards = Shard.none();
      String start = "";
      for (GenericRecord record : file) {
        ManifestRef manifest = ManifestRef.of(record);
        if (manifest.holdsDeletes()) {
          shards.put(start, new Shard(requireNonNull(shards.get(start)).data(), manifest));
        } else {
          start = starts.next().asText();
          shards.put(start, new Shard(manifest, null));
        }
      }
      return new ManifestList(shards, retired(file));
    }
  }

  static Retired readRetired(Storage storage, String path) throws IOException {
    try (DataFileStream<GenericRecord> file = AvroFiles.open(storage, path)) {
      return retired(file);
    }
  }

  /** Writes the list, with the header fields that the spec asks for in {@code snapshot}. */
  void write(Storage storage, String path, Map<String, Object> snapshot) throws IOException {
    List<String> starts = new ArrayList<>(shards.size());
    List<ByteBuffer> records = new ArrayList<>(shards.size());
    shards.forEach(
        (start, shard) -> {
          if (shard.data() != null) {
            starts.add(start);
            records.add(shard.data().encoded());
            if (shard.deletes() != null) {
              records.add(shard.deletes().encoded());
            }
          }
        });
    Map<String, byte[]> header = new HashMap<>(Maps.transformValues(snapshot, AvroFiles::text));
    header.put(SHARDS, Json.MAPPER.writeValueAsBytes(starts));
    header.put(RETIRED, Json.MAPPER.writeValueAsBytes(retired));
    AvroFiles.write(storage, path, ManifestRef.AVRO, header, records);
  }

  private static Retired retired(DataFileStream<GenericRecord> file) throws IOException {
    return Json.MAPPER.readValue(file.getMeta(RETIRED), Retired.class);
  }
}
