package io.lockstep.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.io.ByteSource;
import io.lockstep.core.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.jspecify.annotations.Nullable;

/**
 * One metadata.json. Never changed once built.
 *
 * @param header every field but the snapshots, their log and their references
 * @param main the snapshots of the main branch, oldest first
 * @param pinned expired snapshots that a tag keeps
 * @param tags snapshot IDs by tag
 */
record TableDocument(
    ObjectNode header, List<SnapshotRef> main, List<SnapshotRef> pinned, Map<String, Long> tags) {
  static TableDocument empty() {
    ObjectNode header = Json.object();
    header
        .put("format-version", 2)
        .put("table-uuid", UUID.randomUUID().toString())
        .put("last-sequence-number", 0);
    return new TableDocument(header, List.of(), List.of(), Map.of());
  }

  /** Of a version 1 table, whose snapshots have no order of their own, only the newest is kept. */
  static TableDocument parse(byte[] json) throws IOException {
    ObjectNode header = Json.MAPPER.readValue(json, ObjectNode.class);
    Map<Long, JsonNode> snapshots = new HashMap<>();
    header
        .path("snapshots")
        .forEach(snapshot -> snapshots.put(snapshot.path("snapshot-id").asLong(), snapshot));
    Set<Long> logged = new HashSet<>();
    header.path("snapshot-log").forEach(entry -> logged.add(entry.path("snapshot-id").asLong()));
    List<SnapshotRef> main = new ArrayList<>();
    JsonNode next = snapshots.remove(header.path("current-snapshot-id").asLong());
    while (next != null) {
      main.add(SnapshotRef.of(next));
      long parent = next.path("parent-snapshot-id").asLong();
      next =
          logged.contains(parent) && next.path("sequence-number").asLong() > 0
              ? snapshots.remove(parent)
              : null;
    }
    Map<String, Long> tags = new TreeMap<>();
    header.path("refs").properties().stream()
        .filter(ref -> ref.getValue().path("type").asText().equals("tag"))
        .forEach(ref -> tags.put(ref.getKey(), ref.getValue().path("snapshot-id").asLong()));
    List<SnapshotRef> pinned =
        tags.values().stream()
            .distinct()
            .map(snapshots::get)
            .filter(Objects::nonNull)
            .map(SnapshotRef::of)
            .toList();
    header.remove(
        List.of(
            "snapshots",
            "snapshot-log",
            "metadata-log",
            "refs",
            "current-snapshot-id",
            "schema",
            "partition-spec"));
    return new TableDocument(header, List.copyOf(Lists.reverse(main)), pinned, tags);
  }

  int formatVersion() {
    return header.path("format-version").asInt();
  }

  long lastSequenceNumber() {
    return header.path("last-sequence-number").asLong();
  }

  JsonNode properties() {
    return header.path("properties");
  }

  @Nullable SnapshotRef current() {
    return main.isEmpty() ? null : Iterables.getLast(main);
  }

  Stream<SnapshotRef> snapshots() {
    return Stream.concat(pinned.stream(), main.stream());
  }

  Schema schema() {
    return SchemaParser.fromJson(schemaJson());
  }

  JsonNode schemaJson() {
    return currentOf("schemas", "schema-id", "current-schema-id");
  }

  JsonNode spec() {
    return currentOf("partition-specs", "spec-id", "default-spec-id");
  }

  ByteSource toJson() {
    ObjectNode fields = Json.object().setAll(header);
    ObjectNode refs = fields.putObject("refs");
    long currentId = requireNonNull(current()).id();
    fields.put("current-snapshot-id", currentId).putArray("metadata-log");
    refs.putObject("main").put("snapshot-id", currentId).put("type", "branch");
    tags.forEach((name, id) -> refs.putObject(name).put("snapshot-id", id).put("type", "tag"));
    byte[] start = Json.write(fields).getBytes(UTF_8);
    List<SnapshotRef> all = snapshots().toList();
    ByteBuffer out =
        ByteBuffer.allocate(
            start.length
                + 64
                + all.stream().mapToInt(s -> s.json().length + s.logEntry().length + 2).sum());
    out.put(start, 0, start.length - 1);
    putArray(out, "snapshots", Lists.transform(all, SnapshotRef::json));
    putArray(out, "snapshot-log", Lists.transform(main, SnapshotRef::logEntry));
    return ByteSource.wrap(out.put((byte) '}').array()).slice(0, out.position());
  }

  private JsonNode currentOf(String list, String id, String currentId) {
    return Streams.stream(header.path(list))
        .filter(item -> item.path(id).asInt() == header.path(currentId).asInt())
        .findFirst()
        .orElseThrow();
  }

  /** The list is never empty, so its last comma can become the closing bracket. */
  private static void putArray(ByteBuffer out, String name, List<byte[]> items) {
    out.put((",\"" + name + "\":[").getBytes(UTF_8));
    items.forEach(item -> out.put(item).put((byte) ','));
    out.put(out.position() - 1, (byte) ']');
  }
}
