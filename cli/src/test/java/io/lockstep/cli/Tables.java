package io.lockstep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Hudi tables for the tests. */
final class Tables {
  private Tables() {}

  /** Six files, three in each of two partitions. */
  static SyntheticTable withSixFiles(Path base) throws IOException {
    SyntheticTable table = SyntheticTable.create(base, TableShape.SMALL);
    table.insert(6);
    return table;
  }

  static List<Path> filesUnder(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  static void edit(Path file, String regex, String replacement) throws IOException {
    String before = Files.readString(file);
    assertThat(before).containsPattern(regex);
    Files.writeString(file, before.replaceFirst(regex, replacement));
  }
}
