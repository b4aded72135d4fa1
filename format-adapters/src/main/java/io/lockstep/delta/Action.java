package io.lockstep.delta;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.ByteSource;
import io.lockstep.core.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Map;

/**
 * One line of a commit.
 *
 * @param type add, remove, protocol, metaData and so on
 */
record Action(String type, ObjectNode body) {
  static final String ADD = "add";
  static final String REMOVE = "remove";
  static final String PROTOCOL = "protocol";
  static final String METADATA = "metaData";
  static final String GROUP_TAG = "lockstep.group";

  static Action of(JsonNode line) {
    Map.Entry<String, JsonNode> only = line.properties().iterator().next();
    return new Action(only.getKey(), (ObjectNode) only.getValue());
  }

  /** The {@link #key} of a line, found without parsing the statistics, which come later. */
  static String keyOf(String line) throws IOException {
    try (JsonParser parser = Json.MAPPER.createParser(line)) {
      while (parser.nextToken() != null) {
        if (parser.hasToken(JsonToken.VALUE_STRING)
            && GROUP_TAG.equals(parser.currentName())
            && "tags".equals(parser.getParsingContext().getParent().getCurrentName())) {
          return parser.getText();
        }
      }
    }
    return of(Json.MAPPER.readTree(line)).key();
  }

  /** A file is known by its path and its deletion vector together. */
  static String identity(String path, String vector) {
    return vector.isEmpty() ? path : path + " " + vector;
  }

  boolean isAdd() {
    return type.equals(ADD);
  }

  boolean isFile() {
    return isAdd() || type.equals(REMOVE);
  }

  String path() {
    return body.path("path").asText();
  }

  /** Of two actions with the same identity, the later one counts. */
  String identity() {
    return isFile()
        ? identity(path(), body.path("deletionVector").path("pathOrInlineDv").asText())
        : " " + type;
  }

  /** A file of another tool's is a group of its own. */
  String key() {
    JsonNode key = body.path("tags").get(GROUP_TAG);
    return key == null ? path() : key.asText();
  }

  void writeTo(OutputStream out) throws IOException {
    out.write(Json.MAPPER.writeValueAsBytes(Map.of(type, body)));
    out.write('\n');
  }

  static ByteSource lines(Collection<Action> actions) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Action action : actions) {
      action.writeTo(out);
    }
    return ByteSource.wrap(out.toByteArray());
  }
}
