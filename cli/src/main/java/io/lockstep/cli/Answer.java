package io.lockstep.cli;

import io.lockstep.core.config.ConfigException;
import io.lockstep.core.sync.Failure;
import java.util.List;
import java.util.Map;

/**
 * What a command found out about one table.
 *
 * @param sound whether the table is as it should be, apart from any failures
 * @param facts the fields of its JSON object
 * @param lines the same for a person
 */
record Answer(
    String table, boolean sound, Map<String, ?> facts, List<String> lines, List<Failure> failures) {
  static final int FINE = 0;
  static final int FAILED = 1;
  static final int MISUSED = 2;

  static Answer failed(String table, Throwable cause) {
    return new Answer(table, false, Map.of(), List.of(), List.of(new Failure("table", cause)));
  }

  static int exitCodeOf(Throwable failure) {
    return failure instanceof ConfigException ? MISUSED : FAILED;
  }

  int exitCode() {
    return failures.stream()
        .mapToInt(failure -> exitCodeOf(failure.cause()))
        .max()
        .orElse(sound ? FINE : FAILED);
  }
}
