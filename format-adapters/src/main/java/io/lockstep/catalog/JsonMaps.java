package io.lockstep.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;

/** Reads the string maps in catalogs' answers. */
final class JsonMaps {
  private JsonMaps() {}

  /** An object's values as text; none for a missing or null node. */
  static Map<String, String> strings(JsonNode object) {
    Map<String, String> strings = new HashMap<>();
    object.properties().forEach(entry -> strings.put(entry.getKey(), entry.getValue().asText()));
    return strings;
  }
}
