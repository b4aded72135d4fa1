package io.lockstep.core.schema;

import java.util.List;
import java.util.Map;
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

  /** A dropped column gets an ID too: PyIceberg refuses a file with a name that is not mapped. */
  void admit(int parentId, List<FileName> fileNames) {
    for (FileName name : fileNames) {
      Integer columnId = name.columnId();
      int id =
          in(parentId).computeIfAbsent(name.name(), n -> columnId != null ? columnId : newId());
      if (columnId == null || columnId == id) {
        admit(id, name.children());
      }
    }
  }

  private Map<String, Integer> in(int parentId) {
    return names.computeIfAbsent(parentId, parent -> new TreeMap<>());
  }
}
