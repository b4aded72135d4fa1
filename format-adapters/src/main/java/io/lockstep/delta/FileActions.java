package io.lockstep.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import io.lockstep.core.Json;
import io.lockstep.core.schema.Casts;
import io.lockstep.core.schema.Partition;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.Published;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewFile;
import java.net.URLDecoder;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Translates between a view's files and Delta's add and remove actions. */
record FileActions(ViewContext context) {
  private static final String ORIGIN_TAG = "lockstep.origin";
  private static final String REVISION_TAG = "lockstep.revision";
  private static final Escaper URI_PATH = new PercentEscaper("-_.~/=", false);
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS");

  /** The fields that a file's add and remove actions share, but for a deletion vector. */
  ObjectNode describe(
      String key, Published group, ViewFile file, TableModel model, boolean hasDeletes) {
    ObjectNode action = Json.object().put("path", uri(context.pathOf(file)));
    ObjectNode values = action.put("size", file.sizeBytes()).putObject("partitionValues");
    for (int i = 0; i < model.partitions().size(); i++) {
      Partition partition = model.partitions().get(i);
      if (partition.transform() == Partition.Transform.IDENTITY) {
        values.put(
            partition.column(), text(model.column(partition).type(), file.partition().get(i)));
      }
    }
    ObjectNode tags = action.putObject("tags").put(Action.GROUP_TAG, key);
    if (file.role() != ViewFile.Role.SOURCE) {
      tags.put(ORIGIN_TAG, group.origin());
    }
    if (hasDeletes || file.role() == ViewFile.Role.AMENDED) {
      tags.put(REVISION_TAG, group.revision());
    }
    return action;
  }

  static Action removal(ObjectNode add, boolean dataChange) {
    ObjectNode remove =
        add.deepCopy().retain("path", "size", "partitionValues", "tags", "deletionVector");
    remove
        .put("dataChange", dataChange)
        .put("deletionTimestamp", System.currentTimeMillis())
        .put("extendedFileMetadata", true);
    return new Action(Action.REMOVE, remove);
  }

  /** The group that some live files make. Each file's note is its add action. */
  Published published(List<Action> adds) {
    List<ViewFile> files = new ArrayList<>();
    String revision = "";
    for (Action add : adds) {
      JsonNode tags = add.body().path("tags");
      revision = tags.path(REVISION_TAG).asText(revision);
      ViewFile.Role role = ViewFile.Role.SOURCE;
      String path = origin(add);
      if (tags.has(ORIGIN_TAG)) {
        path = add.path().substring(add.path().lastIndexOf('/') + 1);
        role = ViewFile.Role.ofStandIn(path);
      }
      String note = Json.write(add.body().deepCopy().without("stats"));
      files.add(
          new ViewFile(
              role, path, add.body().path("size").asLong(), 0, List.of(), List.of(), note));
    }
    return new Published(origin(adds.get(0)), revision, files);
  }

  String origin(Action file) {
    JsonNode tagged = file.body().path("tags").get(ORIGIN_TAG);
    if (tagged != null) {
      return tagged.asText();
    }
    String path = decode(file.path()).replaceFirst("^file:(//)?", "");
    if (!path.startsWith("/") && !file.path().contains(":/")) {
      path = context.root() + "/" + path;
    }
    String base = Storages.published(context.sourcePath()) + "/";
    return Storages.published(path).startsWith(base)
        ? Storages.published(path).substring(base.length())
        : path;
  }

  /** The files of our own that go when a file is removed, relative to the root. */
  static Stream<String> ownFiles(Action file) {
    Stream<String> standIn =
        file.body().path("tags").has(ORIGIN_TAG) ? Stream.of(decode(file.path())) : Stream.empty();
    return Stream.concat(
        standIn, VectorFiles.relativePath(file.body().path("deletionVector")).stream());
  }

  /** Relative under the root, so that the table can be copied; absolute elsewhere. */
  private String uri(String path) {
    if (path.startsWith(context.root() + "/")) {
      return URI_PATH.escape(path.substring(context.root().length() + 1));
    }
    String full = path.startsWith("/") ? "file://" + path : Storages.published(path);
    int pathStart =
        full.indexOf('/', full.startsWith("//", full.indexOf(':') + 1) ? full.indexOf(':') + 3 : 0);
    return full.substring(0, pathStart) + URI_PATH.escape(full.substring(pathStart));
  }

  private static String decode(String uri) {
    return URLDecoder.decode(uri.replace("+", "%2B"), UTF_8);
  }

  private static @Nullable String text(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    } else if (type instanceof Types.TimestampType timestamp) {
      String local = MICROS.format(DateTimeUtil.timestampFromMicros((Long) value));
      return timestamp.shouldAdjustToUTC() ? local.replace(' ', 'T') + "Z" : local;
    }
    return (String) Casts.between(type, Types.StringType.get(), "partition").apply(value);
  }
}
