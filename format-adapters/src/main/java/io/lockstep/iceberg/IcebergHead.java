package io.lockstep.iceberg;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.lockstep.core.Json;
import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.Refusals;
import io.lockstep.core.view.Retired;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What is known of an Iceberg view's newest version. One sync at a time has it. */
final class IcebergHead {
  /** What versions retired, as far as this process has written or read them. */
  final Map<Long, Retired> retired = new ConcurrentHashMap<>();

  /** How the store listed the newest metadata file; null if there is none. */
  @Nullable FileInfo file;

  /** The N of that file, which other processes may since have passed. */
  long version;

  Snapshots snapshots = new Snapshots(TableDocument.empty(), new TreeMap<>());
  @Nullable ViewState state;

  /** Whether its manifests are gone, as after a catalog's purge, which spares older versions. */
  boolean purged;

  /** Null until needed. */
  @Nullable NavigableMap<String, Shard> shards;

  /** Reads the newest metadata file, and refuses one that is neither ours nor XTable's. */
  static IcebergHead load(ViewContext context, MetadataFolder folder) throws IOException {
    IcebergHead head = new IcebergHead();
    FileInfo file = folder.newest();
    if (file == null) {
      return head;
    }
    String path = folder.path() + "/" + file.name();
    TableDocument document;
    try {
      document =
          file.name().contains(".gz")
              ? TableDocument.empty()
              : TableDocument.parse(context.storage().read(path));
    } catch (JsonProcessingException e) {
      throw Refusals.damaged(folder.path(), path, e);
    }
    JsonNode properties = document.properties();
    if (properties.has(Headers.STATE)) {
      if (properties.path(Headers.VERSION).asLong() != folder.newestVersion()) {
        throw Refusals.foreignCommit(folder.path(), path);
      }
      head.state = ViewState.parse(Json.MAPPER.readTree(properties.path(Headers.STATE).asText()));
    } else if (!properties.has(ViewState.XTABLE_CURSOR)) {
      throw Refusals.foreignTable(folder.path(), "an Iceberg");
    }
    head.file = file;
    head.version = folder.newestVersion();
    head.snapshots = Snapshots.of(document);
    return head;
  }

  /** Whether Lockstep wrote it at another path, from which it was copied or moved. */
  boolean isFromElsewhere(ViewContext context) {
    String location = document().header().path("location").asText();
    return state != null
        && !(state.isOf(context) && location.equals(Storages.published(context.ownFolder())));
  }

  /** Whether its manifests are Lockstep's, and can be built on. */
  boolean hasFilesIn(ViewContext context) {
    return state != null && !purged && !isFromElsewhere(context);
  }

  TableDocument document() {
    return snapshots.document();
  }
}
