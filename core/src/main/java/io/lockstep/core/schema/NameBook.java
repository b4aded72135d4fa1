package io.lockstep.core.schema;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A working copy of the names and the last ID of {@link Columns}. */
final class NameBook {
  private final Map<Integer, Map<String, Integer>> names = new TreeMap<>();
  private int lastId;

  NameBook(Columns columns) {
    columns.names().forEach((parent, children) -> names.put(parent, new TreeMap<>(children)));
    lastId = columns.lastId();
  }

  Map<Integer, Map<String, Integer>> names() {
    return names;
  }

  int lastId() {
    return lastId;
  }

  int newId() {
    return ++lastId;
  }

  void put(int parentId, String name, int id) {
    in(parentId).put(name, id);
  }

  /**
   * Gives each old name to the current column that differs from it only in letter case. Trino
   * lowers the case of all names, and then refuses one that has two IDs. Returns whether any name
   * changed hands.
   */
  boolean mergeSpellings(int parentId, List<String> current) {
    Map<String, Integer> known = in(parentId);
    Map<String, Integer> currentIds = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> spelt = Set.copyOf(current);
    currentIds.putAll(Maps.filterKeys(known, spelt::contains));
    Map<String, Integer> before = Map.copyOf(known);
    known.replaceAll((name, id) -> spelt.contains(name) ? id : currentIds.getOrDefault(name, id));
    return !known.equals(before);
  }

  /** A dropped column gets an ID too: PyIceberg refuses a file with a name that is not mapped. */
  void admit(int parentId, List<FileName> fileNames) {
    for (FileName name : fileNames) {
      Integer columnId = name.columnId();
      int id = idOf(parentId, name.name()).orElseGet(() -> columnId != null ? columnId : newId());
      put(parentId, name.name(), id);
      if (columnId == null || columnId == id) {
        admit(id, name.children());
      }
    }
  }

  private Optional<Integer> idOf(int parentId, String name) {
    Map<String, Integer> known = in(parentId);
    return Optional.ofNullable(known.get(name))
        .or(() -> Maps.filterKeys(known, name::equalsIgnoreCase).values().stream().findFirst());
  }

  private Map<String, Integer> in(int parentId) {
    return names.computeIfAbsent(parentId, parent -> new TreeMap<>());
  }
}
