package io.lockstep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.lockstep.core.sync.SyncReport;
import io.lockstep.core.sync.ViewReport;
import io.lockstep.testing.Manual;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The manual's commands, options, names and links are the product's. */
class ManualTest {
  private static final String PAGES = "io.lockstep.testing.Manual#pages";
  private static final Manual CLI = Manual.page("docs/cli.md");

  @ParameterizedTest
  @MethodSource(PAGES)
  void eachCommandParses(Manual page) {
    for (List<String> command : page.commands("bin/lockstep ")) {
      List<String> arguments = new ArrayList<>(command.subList(1, command.size()));
      if (arguments.get(0).startsWith("-")) {
        arguments.add(0, "sync");
      }
      assertThat(commands().parseArgs(arguments.toArray(String[]::new)).hasSubcommand())
          .as("%s", command)
          .isTrue();
    }
  }

  @Test
  void theCommandsOnALocalTableWorkInTheirOrder(@TempDir Path base) throws IOException {
    Tables.withSixFiles(base);
    List<List<String>> commands =
        CLI.commands("bin/lockstep ").stream()
            .filter(words -> words.contains("/data/trips"))
            .toList();

    assertThat(commands)
        .extracting(words -> words.get(1))
        .containsExactly("sync", "status", "verify", "release");
    for (List<String> words : commands) {
      Run.typing(
              "yes\n",
              words.stream()
                  .skip(1)
                  .map(word -> word.replace("/data/trips", base.toString()))
                  .toArray())
          .exits(0);
    }
  }

  @Test
  void theTablesOfOptionsListAllThatSyncTakes() {
    List<String> listed =
        Stream.concat(
                CLI.text()
                    .lines()
                    .filter(line -> line.startsWith("| `--"))
                    .flatMap(row -> new Manual(CLI.file(), row).spans().stream()),
                Manual.page("docs/from-xtable.md").spans("XTable", 0).stream())
            .filter(span -> span.startsWith("-"))
            .map(span -> span.replaceFirst(" .*", ""))
            .distinct()
            .toList();

    assertThat(commands().getSubcommands().get("sync").getCommandSpec().optionsMap().keySet())
        .filteredOn(name -> !List.of("-h", "--help", "-v").contains(name))
        .containsExactlyInAnyOrderElementsOf(listed);
  }

  @Test
  void theTableOfMetricsListsThoseThatAreServed() throws IOException {
    try (Metrics metrics = new Metrics();
        InputStream page = served(metrics)) {
      assertThat(
              matches(
                  "# TYPE lockstep_(\\w+)",
                  new String(page.readAllBytes(), StandardCharsets.UTF_8)))
          .containsExactlyInAnyOrderElementsOf(CLI.spans("Metric, after `lockstep_`", 0));
    }
  }

  @Test
  void theClassesAndErrorsThatItNamesAreInTheCode() throws IOException {
    StringBuilder code = new StringBuilder();
    try (Stream<Path> files = Files.walk(Manual.ROOT)) {
      for (Path file :
          files.filter(path -> path.toString().matches(".*/src/main/.*\\.java")).toList()) {
        code.append(file.toString().replace('/', '.')).append(Files.readString(file));
      }
    }
    List<String> named = new ArrayList<>();
    for (Manual page : Manual.pages()) {
      named.addAll(matches("(io\\.lockstep\\.[a-z.]+[A-Z]\\w+)", page.text()));
    }
    Manual.page("docs/architecture.md").spans("Step", 1).forEach(named::add);
    for (List<String> row : Manual.page("docs/operations.md").table("Message")) {
      Splitter.onPattern("[…;]")
          .trimResults()
          .omitEmptyStrings()
          .split(row.get(0))
          .forEach(named::add);
    }

    assertThat(named).hasSizeGreaterThan(30).allMatch(text -> code.indexOf(text) >= 0);
  }

  @ParameterizedTest
  @MethodSource(PAGES)
  void eachLinkLeadsSomewhere(Manual page) {
    for (String link : matches("]\\((?!https?:)([^)]+)\\)", page.text())) {
      List<String> parts = Splitter.on('#').splitToList(link);
      Path file = parts.get(0).isEmpty() ? page.file() : page.file().resolveSibling(parts.get(0));
      assertThat(file).exists();
      if (parts.size() > 1) {
        List<String> headings = matches("(?m)^#+ (.*)", Manual.page(file.toString()).text());
        assertThat(Lists.transform(headings, ManualTest::anchor)).as(link).contains(parts.get(1));
      }
    }
  }

  private static InputStream served(Metrics metrics) throws IOException {
    metrics.record(
        new SyncReport("t", 1, 1, List.of(new ViewReport("DELTA", "1", 1, 1, 1, 0, 0)), List.of()));
    metrics.recordOutcome("t", true);
    return URI.create(metrics.serve("0")).toURL().openStream();
  }

  private static CommandLine commands() {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    try (Console console =
        new Console(InputStream.nullInputStream(), nowhere, nowhere, false, false)) {
      return Main.commands(console);
    }
  }

  private static List<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static String anchor(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }
}
