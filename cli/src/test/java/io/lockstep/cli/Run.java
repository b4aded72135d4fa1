package io.lockstep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockstep.core.Json;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;

/** A command that has ended. */
record Run(int exitCode, String out, String err) {
  /** Runs a command in this process, with nothing on its standard input. */
  static Run of(Object... arguments) {
    return typing("", arguments);
  }

  static Run typing(String input, Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    List<String> texts = Stream.of(arguments).map(Object::toString).toList();
    int exitCode =
        Main.run(
            texts,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintWriter(out, true),
            new PrintWriter(err, true));
    return new Run(exitCode, out.toString(), err.toString());
  }

  /** Asserts the exit code, and that the output holds the texts and no stack trace. */
  Run exits(int code, String... texts) {
    assertThat(exitCode).as("The exit code after:%n%s%s", out, err).isEqualTo(code);
    assertThat(out + err).doesNotContain("\tat ");
    Stream.of(texts).forEach(text -> assertThat(out + err).contains(text));
    return this;
  }

  /** The JSON object on the only line of output. */
  JsonNode json() {
    assertThat(out).hasLineCount(1);
    return Json.read(out, JsonNode.class);
  }
}
