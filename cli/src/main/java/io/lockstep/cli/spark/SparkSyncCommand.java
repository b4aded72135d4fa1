package io.lockstep.cli.spark;

import io.lockstep.cli.config.SettingOptions;
import io.lockstep.core.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code lockstep spark-sync}. */
@Command(
    name = "spark-sync",
    customSynopsis =
        "lockstep spark-sync [SPARK-SUBMIT OPTION...] PATH... [--props FILE] [--conf KEY=VALUE]...",
    description = {
      "Syncs tables through spark-submit, so that big work runs on executors.",
      "Options before the first PATH are spark-submit's, and those after it are Lockstep's."
    })
public final class SparkSyncCommand implements Callable<Integer> {
  private static final String MAIN_CLASS = "io.lockstep.hudi.host.SparkSync";

  @Parameters(hidden = true)
  final List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Submission submission = Submission.parse(arguments);
    Own own = CommandLine.populateCommand(new Own(), submission.rest().toArray(String[]::new));
    if (own.settings.hasHadoopFile()) {
      throw new ConfigException(
          "spark-sync takes Hadoop's files from Spark. Put the file in HADOOP_CONF_DIR, or use --props.");
    }
    Path settings = Files.createTempFile("lockstep", ".properties");
    settings.toFile().deleteOnExit();
    own.settings.load().store(settings); // A command line would show their secrets.
    submission.ship("files", settings);
    submission.options().set("--class", MAIN_CLASS);

    List<String> application =
        new ArrayList<>(List.of(Submission.bundle().toUri().toString(), settings.toString()));
    application.addAll(own.paths);
    return submission.run(application);
  }

  @Command(name = "lockstep spark-sync")
  private static final class Own {
    @Parameters(paramLabel = "PATH", arity = "1..*")
    final List<String> paths = new ArrayList<>();

    @Mixin final SettingOptions settings = new SettingOptions();
  }
}
