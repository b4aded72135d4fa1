package io.lockstep.cli.config;

import io.lockstep.core.config.ConfigException;
import io.lockstep.core.storage.Storages;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** A file of Java properties on any store, with Hudi's {@code include=FILE} lines. */
public final class PropertiesFile {
  private static final int DEEPEST_INCLUDE = 20;

  private PropertiesFile() {}

  /** A later line wins, be it in an included file. */
  public static Map<String, String> read(String path, Configuration hadoop) {
    return read(Storages.qualify(path, hadoop), hadoop, 0);
  }

  private static Map<String, String> read(String path, Configuration hadoop, int depth) {
    if (depth == DEEPEST_INCLUDE) {
      throw new ConfigException(
          "Cannot read %s: its include lines go in a circle.".formatted(path));
    }
    Map<String, String> values = new LinkedHashMap<>();
    for (Map.Entry<String, String> line : lines(path, hadoop)) {
      String value = line.getValue();
      if (line.getKey().equals("include")) {
        String included =
            value.matches("(\\w+:)?/.*")
                ? value
                : path.substring(0, path.lastIndexOf('/') + 1) + value;
        values.putAll(read(Storages.qualify(included, hadoop), hadoop, depth + 1));
      } else {
        values.put(line.getKey(), value);
      }
    }
    return values;
  }

  private static List<Map.Entry<String, String>> lines(String path, Configuration hadoop) {
    List<Map.Entry<String, String>> lines = new ArrayList<>();
    @SuppressWarnings("serial")
    Properties inOrder =
        new Properties() {
          @Override
          public synchronized @Nullable Object put(Object key, Object value) {
            lines.add(Map.entry(key.toString(), value.toString().strip()));
            return null;
          }
        };
    try {
      inOrder.load(new StringReader(TextFiles.decode(path, Storages.of(hadoop).read(path))));
    } catch (IOException e) {
      throw TextFiles.unreadable(path, e);
    } catch (IllegalArgumentException e) {
      throw new ConfigException(
          "Cannot read %s: %s Write a backslash as two.".formatted(path, e.getMessage()));
    }
    return lines;
  }
}
