package io.lockstep.iceberg;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import io.lockstep.core.Json;
import io.lockstep.core.storage.Storage;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.Attempt;
import io.lockstep.core.view.ViewContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the manifests of one schema and partition spec. Thread-safe.
 *
 * <p>Each header carries an index: for every entry its group's key and its length, then the origin
 * and revision unless the group is plain. Iceberg's readers pass over it.
 */
final class Manifests {
  private static final String INDEX = "lockstep.index";

  private static final Cache<List<Object>, Shape> SHAPES =
      CacheBuilder.newBuilder().maximumSize(1_000).softValues().build();

  private final Storage storage;
  private final String folder;
  private final Shape shape;

  /** What follows from a schema, a partition spec and a format version. */
  private record Shape(
      Schema schema, PartitionSpec spec, EntryCodec codec, Map<String, byte[]> header) {
    static Shape of(TableDocument document) {
      Schema schema = document.schema();
      PartitionSpec spec = PartitionSpecParser.fromJson(schema, document.spec());
      return new Shape(
          schema,
          spec,
          new EntryCodec(spec.partitionType(), document.formatVersion()),
          Map.of(
              "schema", AvroFiles.text(SchemaParser.toJson(schema)),
              "schema-id", AvroFiles.text(schema.schemaId()),
              "partition-spec", AvroFiles.text(document.spec().path("fields")),
              "partition-spec-id", AvroFiles.text(spec.specId()),
              "format-version", AvroFiles.text(document.formatVersion())));
    }
  }

  Manifests(ViewContext context, TableDocument document) {
    this.storage = context.storage();
    this.folder = folder(context);
    List<Object> key = List.of(document.schemaJson(), document.spec(), document.formatVersion());
    this.shape = SHAPES.asMap().computeIfAbsent(key, known -> Shape.of(document));
  }

  static String folder(ViewContext context) {
    return context.ownFolder() + "/metadata";
  }

  /** The path of one of our manifest lists, as this process's storage spells it. */
  static String pathOf(ViewContext context, String manifestList) {
    return folder(context) + manifestList.substring(manifestList.lastIndexOf('/'));
  }

  EntryCodec codec() {
    return shape.codec;
  }

  Schema schema() {
    return shape.schema;
  }

  List<Entry> read(ManifestRef manifest) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (DataFileStream<GenericRecord> file =
            AvroFiles.open(storage, folder + "/" + manifest.name());
        JsonParser index = Json.MAPPER.createParser(file.getMeta(INDEX))) {
      index.nextToken();
      while (file.hasNext()) {
        long count = file.getBlockCount();
        ByteBuffer reused = file.nextBlock();
        byte[] block = new byte[reused.remaining()];
        reused.get(block);
        for (int i = 0, offset = 0; i < count; i++) {
          index.nextToken();
          String key = index.nextTextValue();
          int length = index.nextIntValue(0);
          String origin = index.nextTextValue();
          String revision = origin == null ? "" : index.nextTextValue();
          if (origin != null) {
            index.nextToken();
          }
          entries.add(
              shape.codec.decode(key, origin, revision, ByteBuffer.wrap(block, offset, length)));
          offset += length;
        }
      }
    }
    return entries;
  }

  /** Writes a manifest; null if there are no entries. */
  @Nullable ManifestRef write(
      List<Entry> entries, ManifestContent content, Attempt attempt, @Nullable Long firstRowId)
      throws IOException {
    if (entries.isEmpty()) {
      return null;
    }
    Map<String, byte[]> meta = new HashMap<>(shape.header);
    meta.put("content", AvroFiles.text(content.name().toLowerCase(Locale.ROOT)));
    meta.put(INDEX, index(entries));
    String path = folder + "/" + attempt.newName("m", "avro");
    long sizeBytes =
        AvroFiles.write(
            storage,
            path,
            shape.codec.avroSchema(),
            meta,
            Lists.transform(entries, Entry::encoded));
    return ManifestRef.describe(
        Storages.published(path), sizeBytes, shape.spec, content, entries, attempt, firstRowId);
  }

  private static byte[] index(List<Entry> entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(entries.size() * 80);
    try (JsonGenerator out = Json.MAPPER.createGenerator(bytes)) {
      out.writeStartArray();
      for (Entry entry : entries) {
        out.writeStartArray();
        out.writeString(entry.key());
        out.writeNumber(entry.encoded().remaining());
        if (entry.origin() != null) {
          out.writeString(entry.origin());
          out.writeString(entry.revision());
        }
        out.writeEndArray();
      }
      out.writeEndArray();
    }
    return bytes.toByteArray();
  }
}
