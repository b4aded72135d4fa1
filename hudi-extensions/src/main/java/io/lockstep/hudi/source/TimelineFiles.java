package io.lockstep.hudi.source;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.lockstep.core.Json;
import io.lockstep.core.run.Environment;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Reads instants' files, each once. Thread-safe. */
final class TimelineFiles {
  private static final GenericData DATA = new GenericData().setFastReaderEnabled(false);
  private static final Set<String> COMMIT_FIELDS =
      Set.of(
          "partitionToWriteStats",
          "partitionToReplaceFileIds",
          "extraMetadata",
          "operationType",
          "compacted",
          "path",
          "fileSizeInBytes");
  private static final Set<String> CLEAN_FIELDS =
      Set.of(
          "partitionMetadata",
          "deletePathPatterns",
          "filePathsToBeDeletedPerPartition",
          "filesToBeDeletedPerPartition",
          "filePath");

  private static final int COMMITS_AT_ONCE = 8;
  private static final Duration LONGEST_WRITE = Duration.ofMinutes(5);

  private final Environment environment;
  private final String folder;
  private final Map<String, Commit> commits = new ConcurrentHashMap<>();
  private final Map<String, List<DataFile>> cleans = new ConcurrentHashMap<>();

  TimelineFiles(Environment environment, String folder) {
    this.environment = environment;
    this.folder = folder;
  }

  List<Commit> commits(List<HudiInstant> instants) throws IOException {
    return environment.tasks().map(instants, COMMITS_AT_ONCE, this::commit);
  }

  Commit commit(HudiInstant instant) throws IOException {
    Commit commit = commits.get(instant.time());
    if (commit == null) {
      commit = readCommit(instant);
      commits.put(instant.time(), commit);
    }
    return commit;
  }

  /** Whether a file's group is still part of the table after some writes. */
  Predicate<DataFile> notReplacedBy(List<HudiInstant> writes) throws IOException {
    List<Commit> replacing = commits(writes.stream().filter(HudiInstant::replacesGroups).toList());
    Set<String> replaced = Commit.replacedBy(replacing);
    return file -> !replaced.contains(file.key());
  }

  /** The files that cleans have deleted, or are about to. */
  List<DataFile> deletedBy(Collection<HudiInstant> instants) throws IOException {
    environment
        .tasks()
        .forEach(
            instants.stream().filter(clean -> !cleans.containsKey(clean.time())).toList(),
            clean -> cleans.put(clean.time(), readClean(clean)));
    return instants.stream()
        .flatMap(clean -> requireNonNull(cleans.get(clean.time())).stream())
        .toList();
  }

  private Commit readCommit(HudiInstant instant) throws IOException {
    String path = folder + "/" + instant.file().name();
    try (InputStream in = new BufferedInputStream(environment.storage().open(path), 1 << 16)) {
      in.mark(1);
      int first = in.read();
      in.reset();
      if (first < 0) {
        // On some stores Hudi makes the file before it writes it. No listing shows what it will
        // replace.
        if (instant.replacesGroups()
            && System.currentTimeMillis() - instant.file().modifiedMillis()
                < LONGEST_WRITE.toMillis()) {
          throw new IOException(path + " is still being written. The next sync publishes it.");
        }
        return Commit.UNKNOWN;
      }
      if (first != DataFileConstants.MAGIC[0]) {
        return Commit.of(Json.MAPPER.readValue(in, Commit.Stored.class));
      }
      GenericRecord commit = readAvro(in, COMMIT_FIELDS);
      return Commit.of(
          new Commit.Stored(
              map(commit, "partitionToWriteStats", stats -> list(stats, TimelineFiles::writeStat)),
              map(commit, "partitionToReplaceFileIds", ids -> list(ids, Object::toString)),
              map(commit, "extraMetadata", Object::toString),
              Objects.toString(field(commit, "operationType"), null),
              Objects.equals(field(commit, "compacted"), true)));
    }
  }

  private List<DataFile> readClean(HudiInstant clean) throws IOException {
    boolean hasResult = clean.completed() && clean.file().sizeBytes() > 0;
    byte[] bytes =
        environment
            .storage()
            .read(
                folder
                    + "/"
                    + (hasResult ? clean.file().name() : clean.time() + ".clean.requested"));
    List<DataFile> deleted = new ArrayList<>();
    if (bytes.length > 0) {
      // The result and both kinds of plan map each partition to some nesting of paths.
      GenericRecord record = readAvro(new ByteArrayInputStream(bytes), CLEAN_FIELDS);
      for (String name : AvroSchemas.names(record.getSchema())) {
        map(record, name, paths -> paths)
            .forEach((partition, paths) -> collect(DataFile.normalize(partition), paths, deleted));
      }
    }
    return deleted;
  }

  private static void collect(String partition, @Nullable Object paths, List<DataFile> deleted) {
    if (paths instanceof GenericRecord record) {
      record
          .getSchema()
          .getFields()
          .forEach(field -> collect(partition, record.get(field.pos()), deleted));
    } else if (paths instanceof List<?> list) {
      list.forEach(item -> collect(partition, item, deleted));
    } else if (paths != null) {
      DataFile file = new DataFile(partition, DataFile.at(paths.toString(), -1).name(), -1);
      if (file.holdsRows()) {
        deleted.add(file);
      }
    }
  }

  /** The file's one record, with only the named fields of it and of the records inside it. */
  private static GenericRecord readAvro(InputStream in, Set<String> fields) throws IOException {
    GenericDatumReader<GenericRecord> reader = new GenericDatumReader<>(null, null, DATA);
    try (DataFileStream<GenericRecord> file = new DataFileStream<>(in, reader)) {
      reader.setExpected(narrowed(file.getSchema(), fields));
      return file.next();
    }
  }

  private static org.apache.avro.Schema narrowed(
      org.apache.avro.Schema schema, Set<String> fields) {
    return switch (schema.getType()) {
      case RECORD ->
          org.apache.avro.Schema.createRecord(
              schema.getName(),
              null,
              schema.getNamespace(),
              false,
              schema.getFields().stream()
                  .filter(field -> fields.contains(field.name()))
                  .map(
                      field ->
                          new org.apache.avro.Schema.Field(
                              field.name(), narrowed(field.schema(), fields)))
                  .toList());
      case UNION ->
          org.apache.avro.Schema.createUnion(
              Lists.transform(schema.getTypes(), type -> narrowed(type, fields)));
      case ARRAY -> org.apache.avro.Schema.createArray(narrowed(schema.getElementType(), fields));
      case MAP -> org.apache.avro.Schema.createMap(narrowed(schema.getValueType(), fields));
      default -> schema;
    };
  }

  private static Commit.WriteStat writeStat(Object record) {
    GenericRecord stat = (GenericRecord) record;
    return new Commit.WriteStat(
        Objects.toString(field(stat, "path"), null),
        field(stat, "fileSizeInBytes") instanceof Long size ? size : 0);
  }

  private static @Nullable Object field(GenericRecord record, String name) {
    return record.hasField(name) ? record.get(name) : null;
  }

  private static <V> Map<String, V> map(
      GenericRecord record, String name, Function<Object, V> convert) {
    Map<String, V> converted = new HashMap<>();
    if (field(record, name) instanceof Map<?, ?> map) {
      Maps.filterValues(map, Objects::nonNull)
          .forEach((key, value) -> converted.put(key.toString(), convert.apply(value)));
    }
    return converted;
  }

  private static <V> List<V> list(Object items, Function<Object, V> convert) {
    return ((List<?>) items).stream().map(convert).toList();
  }
}
