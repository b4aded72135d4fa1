package io.lockstep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lockstep.cli.spark.SparkSyncCommand;
import io.lockstep.cli.spark.StreamerCommand;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Spelling;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code bin/lockstep}. */
@Command(
    name = "lockstep",
    description = "Publishes Apache Hudi tables as Iceberg and Delta Lake, and checks the result.",
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "",
      "XTable's flags work without a command: lockstep --datasetConfig my.yaml",
      "",
      "Exit codes: 0 fine; 1 a sync failed, or a view is behind or differs; 2 bad usage or settings."
    })
public final class Main {
  private static final Pattern DATASET_FLAG = Pattern.compile("(-d|--datasetConfig)(=.*)?");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main() {}

  public static void main(String[] arguments) {
    // Read once, when the first logger is made.
    System.getProperties()
        .putIfAbsent(
            "org.slf4j.simpleLogger.defaultLogLevel",
            isVerbose(List.of(arguments)) ? "info" : "off");
    System.getProperties()
        .putIfAbsent(
            "org.slf4j.simpleLogger.log.io.lockstep",
            isVerbose(List.of(arguments)) ? "debug" : "warn");
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.showThreadName", "false");
    System.getProperties()
        .putIfAbsent(
            "org.slf4j.simpleLogger.showLogName", Boolean.toString(isVerbose(List.of(arguments))));
    System.exit(
        run(
            List.of(arguments),
            System.in,
            new PrintWriter(System.out, true, UTF_8),
            new PrintWriter(System.err, true, UTF_8)));
  }

  /** Runs one command, and returns its exit code. */
  static int run(List<String> typed, InputStream in, PrintWriter out, PrintWriter err) {
    List<String> arguments = new ArrayList<>(typed);
    if (typed.stream().anyMatch(DATASET_FLAG.asMatchPredicate()) && typed.get(0).startsWith("-")) {
      arguments.add(0, "sync");
    }
    try (Console console =
        new Console(in, out, err, typed.contains(Console.Options.JSON), isVerbose(typed))) {
      CommandLine commands =
          commands(console).setOut(out).setErr(err).setExpandAtFiles(false).setUsageHelpWidth(100);
      commands.setParameterExceptionHandler((e, all) -> console.abort(misuse(e)));
      commands.setExecutionExceptionHandler((e, command, parsed) -> console.abort(e));
      if (arguments.isEmpty()) {
        commands.usage(err);
        return Answer.MISUSED;
      }
      return commands.execute(arguments.toArray(String[]::new));
    }
  }

  static CommandLine commands(Console console) {
    CommandLine root = new CommandLine(new Main());
    return root.addSubcommand(new SyncCommand(console))
        .addSubcommand(new StatusCommand(console))
        .addSubcommand(new VerifyCommand(console))
        .addSubcommand(new ReleaseCommand(console))
        .addSubcommand(passingThrough(new StreamerCommand()))
        .addSubcommand(passingThrough(new SparkSyncCommand()))
        .addSubcommand(new Demo())
        .addSubcommand(new Completion(root));
  }

  private static CommandLine passingThrough(Object command) {
    return new CommandLine(command)
        .setUnmatchedOptionsArePositionalParams(true)
        .setStopAtPositional(true)
        .setPosixClusteredShortOptionsAllowed(false);
  }

  private static boolean isVerbose(List<String> arguments) {
    return arguments.contains(Console.Options.VERBOSE) || arguments.contains("-v");
  }

  private static ConfigException misuse(ParameterException e) {
    List<String> guesses = List.of();
    if (e instanceof CommandLine.UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      Set<String> commands = e.getCommandLine().getSubcommands().keySet();
      if (!commands.isEmpty() && !unmatched.isUnknownOption()) {
        return Spelling.unknown("command", unmatched.getUnmatched().get(0), commands);
      }
      guesses = unmatched.getSuggestions();
    }
    return new ConfigException(
        "%s.%s See '%s --help'."
            .formatted(
                e.getMessage(),
                guesses.isEmpty() ? "" : " Did you mean " + String.join(" or ", guesses) + "?",
                e.getCommandLine().getCommandSpec().qualifiedName()));
  }

  /** In a checkout the launcher starts the demo, and never gets here. */
  @Command(
      name = "demo",
      description = "Writes a Hudi table with Spark and reads it back three ways.")
  private static final class Demo implements Runnable {
    @Override
    public void run() {
      throw new ConfigException(
          "The demo needs Spark, which the archive does not hold. Run it in a checkout of Lockstep.");
    }
  }

  @Command(
      name = "completion",
      description = "Prints a script for bash and zsh: source <(lockstep completion)")
  private record Completion(CommandLine root) implements Runnable {
    @Override
    public void run() {
      root.getOut().println(AutoComplete.bash(root.getCommandName(), root));
    }
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Lockstep " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
