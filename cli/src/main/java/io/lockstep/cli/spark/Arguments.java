package io.lockstep.cli.spark;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Another program's arguments, in which an option and its value are neighbours. */
final class Arguments {
  private final List<String> list;

  Arguments(List<String> list) {
    this.list = new ArrayList<>(list);
  }

  List<String> list() {
    return List.copyOf(list);
  }

  boolean has(String flag) {
    return list.contains(flag);
  }

  Optional<String> last(String option) {
    return values(option).reduce((earlier, later) -> later);
  }

  /** The values of a repeatable option that takes KEY=VALUE. */
  Map<String, String> pairs(String option) {
    Map<String, String> pairs = new HashMap<>();
    values(option)
        .map(Splitter.on('=').limit(2).trimResults()::splitToList)
        .filter(pair -> pair.size() == 2)
        .forEach(pair -> pairs.put(pair.get(0), pair.get(1)));
    return pairs;
  }

  void enable(String flag) {
    if (!has(flag)) {
      list.add(flag);
    }
  }

  void set(String option, String value) {
    int at = list.lastIndexOf(option);
    if (at >= 0 && at + 1 < list.size()) {
      list.set(at + 1, value);
    } else {
      list.addAll(List.of(option, value));
    }
  }

  private Stream<String> values(String option) {
    return IntStream.range(1, list.size())
        .filter(i -> list.get(i - 1).equals(option))
        .mapToObj(list::get);
  }
}
