package io.lockstep.it.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @Test
  void showsTheCorrectedTripInEachFormat(@TempDir Path folder) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    assertThat(Demo.run(folder.resolve("trips"), new PrintStream(out, true, UTF_8))).isTrue();

    assertThat(out.toString(UTF_8).lines().filter(line -> line.contains("Oslo")))
        .containsExactly("|1  |Oslo|14.0|", "|1  |Oslo|14.0|", "|1  |Oslo|14.0|");
  }
}
