package io.lockstep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import io.lockstep.core.Json;
import io.lockstep.core.sync.Failure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.TreeMap;
import picocli.CommandLine.Option;

/** Answers go to standard output; errors, questions and progress to standard error. Thread-safe. */
final class Console implements AutoCloseable {
  private final InputStream in;
  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean json;
  private final boolean verbose;
  private final ProgressBar progress;

  Console(InputStream in, PrintWriter out, PrintWriter err, boolean json, boolean verbose) {
    this.in = in;
    this.out = out;
    this.err = err;
    this.json = json;
    this.verbose = verbose;
    this.progress = new ProgressBar(err, Boolean.getBoolean("lockstep.terminal"));
  }

  ProgressBar progress() {
    return progress;
  }

  void print(Answer answer) {
    progress.interrupt(
        () -> {
          if (json) {
            out.println(toJson(answer));
          } else {
            answer.lines().forEach(out::println);
          }
          answer
              .failures()
              .forEach(
                  failure ->
                      printError(answer.table() + ": " + describe(failure), failure.cause()));
        });
  }

  void note(String message) {
    progress.interrupt(() -> err.println(message));
  }

  /** Reports what stopped a command as a whole, and returns the exit code. */
  int abort(Throwable cause) {
    String message = describe(new Failure("table", cause));
    progress.interrupt(
        () -> {
          if (json) {
            out.println(Json.object().put("ok", false).put("error", message));
          }
          printError(message, cause);
        });
    return Answer.exitCodeOf(cause);
  }

  /** The line that is typed in answer; empty at the end of the input. */
  String ask(String question) throws IOException {
    err.print(question);
    err.flush();
    return Strings.nullToEmpty(new BufferedReader(new InputStreamReader(in, UTF_8)).readLine())
        .strip();
  }

  @Override
  public void close() {
    progress.close();
  }

  private void printError(String message, Throwable cause) {
    err.println("error: " + message);
    if (verbose) {
      cause.printStackTrace(err);
    }
  }

  private static String describe(Failure failure) {
    return failure.describe().replaceFirst("^table: ", "");
  }

  private static JsonNode toJson(Answer answer) {
    ObjectNode json =
        Json.object().put("table", answer.table()).put("ok", answer.exitCode() == Answer.FINE);
    new TreeMap<>(answer.facts())
        .forEach((name, fact) -> json.set(name, Json.MAPPER.valueToTree(fact)));
    ArrayNode failures = json.putArray("failures");
    for (Failure failure : answer.failures()) {
      failures
          .addObject()
          .put("subject", failure.subject())
          .put("message", failure.describe().substring(failure.subject().length() + 2));
    }
    return json;
  }

  /**
   * Declared here for the parser and the help. They are looked for before parsing, whose errors
   * obey them too.
   */
  static final class Options {
    static final String JSON = "--json";
    static final String VERBOSE = "--verbose";

    @Option(
        names = JSON,
        description = "Print one JSON object for each table, each on its own line.")
    boolean json;

    @Option(
        names = {"-v", VERBOSE},
        description = "Show stack traces and the libraries' logs.")
    boolean verbose;
  }
}
