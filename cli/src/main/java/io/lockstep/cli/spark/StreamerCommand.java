package io.lockstep.cli.spark;

import com.google.common.base.Strings;
import io.lockstep.cli.config.HadoopSettings;
import io.lockstep.cli.config.PropertiesFile;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Values;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code lockstep streamer}. */
@Command(
    name = "streamer",
    customSynopsis =
        "lockstep streamer [SPARK-SUBMIT OPTION...] HUDI-UTILITIES-JAR [STREAMER OPTION...]",
    description = {
      "Starts Hudi Streamer through spark-submit, with Lockstep on.",
      "It adds the plugin's jar, turns hoodie.meta.sync.classes from --props or --hoodie-conf into Streamer's own flags, and passes all else through."
    })
public final class StreamerCommand implements Callable<Integer> {
  private static final String STREAMER = "org.apache.hudi.utilities.streamer.HoodieStreamer";
  private static final String LOCKSTEP = "io.lockstep.hudi.LockstepSyncTool";
  private static final String STREAMERS_DEFAULT_TOOL = "org.apache.hudi.hive.HiveSyncTool";
  private static final String KEY = "hoodie.meta.sync.classes";
  private static final String ENABLE = "--enable-sync";
  private static final String TOOLS = "--sync-tool-classes";

  @Parameters(hidden = true)
  final List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    Submission submission = Submission.parse(arguments);
    if (submission.rest().isEmpty()) {
      throw new ConfigException(
          "Name Hudi's utilities jar, after spark-submit's options and before Streamer's.");
    }
    submission.ship("jars", Submission.bundle());
    if (!submission.options().has("--class")) {
      submission.options().set("--class", STREAMER);
    }
    Arguments streamer = new Arguments(submission.rest());
    Set<String> tools =
        new LinkedHashSet<>(
            Values.list(
                streamer.last(TOOLS).orElse(streamer.has(ENABLE) ? STREAMERS_DEFAULT_TOOL : "")));
    tools.addAll(Values.list(listedTools(submission, streamer)));
    tools.add(LOCKSTEP);
    streamer.enable(ENABLE);
    streamer.set(TOOLS, String.join(",", tools));
    return submission.run(streamer.list());
  }

  private static String listedTools(Submission submission, Arguments streamer) {
    String given = streamer.pairs("--hoodie-conf").get(KEY);
    Optional<String> file = streamer.last("--props");
    if (given != null || file.isEmpty()) {
      return Strings.nullToEmpty(given);
    }
    try {
      return PropertiesFile.read(file.get(), HadoopSettings.load(null, submission.sparkSettings()))
          .getOrDefault(KEY, "");
    } catch (ConfigException e) {
      throw new ConfigException(
          "%s If only the cluster can read it, list the sync tools with --hoodie-conf %s=CLASSES."
              .formatted(e.getMessage(), KEY));
    }
  }
}
