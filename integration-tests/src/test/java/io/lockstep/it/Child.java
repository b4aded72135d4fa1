package io.lockstep.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A process that has ended, with its standard output and error in one text. */
public record Child(int exitCode, String output) {
  private static final int LIMIT_MINUTES = 15;

  /** Runs a process to its end. One that hangs is killed, and fails the test. */
  public static Child run(ProcessBuilder builder) {
    try {
      Path log = Files.createTempFile("lockstep-child", ".log");
      Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
      try {
        boolean ended = process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES);
        String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        assertThat(ended).as("The process ends. Its output:%n%s", output).isTrue();
        return new Child(process.exitValue(), output);
      } finally {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        Files.delete(log);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  public Child assertSucceeded() {
    assertThat(exitCode).as("The exit code. The output:%n%s", output).isZero();
    return this;
  }
}
