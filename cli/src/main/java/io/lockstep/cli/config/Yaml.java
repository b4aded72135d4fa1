package io.lockstep.cli.config;

import com.google.common.base.Strings;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Spelling;
import io.lockstep.core.config.Values;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A value in a YAML file, which knows its line. Scalars stay text, and errors quote no line of the
 * file.
 */
record Yaml(Path file, Node node) {
  static Yaml read(Path file) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    String text = TextFiles.read(file);
    try {
      Node root = new org.yaml.snakeyaml.Yaml(options).compose(new StringReader(text));
      if (root == null) {
        throw new ConfigException(file + " is empty.");
      }
      return new Yaml(file, root);
    } catch (MarkedYAMLException e) {
      String hint =
          text.contains("\u00a0")
              ? " The file has non-breaking spaces; replace them with plain ones."
              : "";
      throw new ConfigException(
          "%s, line %d: not valid YAML: %s.%s"
              .formatted(file, e.getProblemMark().getLine() + 1, e.getProblem(), hint));
    } catch (YAMLException e) {
      throw new ConfigException("%s: not valid YAML: %s.".formatted(file, e.getMessage()));
    }
  }

  String place() {
    return file + ", line " + (node.getStartMark().getLine() + 1);
  }

  ConfigException refuse(String reason) {
    return new ConfigException(place() + ": " + reason);
  }

  ConfigException refuse(ConfigException reason) {
    return refuse(Strings.nullToEmpty(reason.getMessage()));
  }

  String text() {
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue().strip();
    }
    throw refuse("expected a single value here.");
  }

  List<Yaml> items() {
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue().stream()
          .map(item -> new Yaml(file, item))
          .filter(item -> !item.isBlank())
          .toList();
    }
    throw refuse("expected a list here, with '- ' before each item.");
  }

  /** The items of a list, or of a text with commas. */
  List<String> words() {
    return (node instanceof SequenceNode ? items() : List.of(this))
        .stream().flatMap(item -> Values.list(item.text()).stream()).toList();
  }

  /** The entries of a mapping with any keys, but for those with no value. */
  Map<String, Yaml> entries() {
    return entries(Yaml::text);
  }

  /** The entries of a mapping with these keys only, typed in any letter case. */
  Map<String, Yaml> entries(String... keys) {
    return entries(
        key ->
            Stream.of(keys)
                .filter(key.text()::equalsIgnoreCase)
                .findAny()
                .orElseThrow(() -> key.refuse(Spelling.unknown("key", key.text(), List.of(keys)))));
  }

  private Map<String, Yaml> entries(Function<Yaml, String> naming) {
    if (!(node instanceof MappingNode mapping)) {
      throw refuse("expected 'key: value' lines here.");
    }
    Map<String, Yaml> entries = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      Yaml key = new Yaml(file, entry.getKeyNode());
      if (entries.put(naming.apply(key), new Yaml(file, entry.getValueNode())) != null) {
        throw key.refuse(
            "'%s' is given twice. Keep one, or start a new item with '- '.".formatted(key.text()));
      }
    }
    entries.values().removeIf(Yaml::isBlank);
    return entries;
  }

  /** One of this mapping's {@code entries} that must be there. */
  Yaml require(Map<String, Yaml> entries, String key) {
    Yaml value = entries.get(key);
    if (value == null) {
      throw refuse("'%s' is missing.".formatted(key));
    }
    return value;
  }

  private boolean isBlank() {
    return node.getTag().equals(Tag.NULL) || (node instanceof ScalarNode && text().isEmpty());
  }
}
