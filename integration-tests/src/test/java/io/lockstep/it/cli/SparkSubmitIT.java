package io.lockstep.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.Child;
import io.lockstep.it.Host;
import io.lockstep.it.HudiTable;
import io.lockstep.it.Project;
import io.lockstep.it.Rows;
import io.lockstep.it.Streamer;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.TableShape;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.sync.common.HoodieSyncTool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The commands that go through Spark's real submitter, in a Spark that has neither Hudi nor
 * Lockstep.
 */
class SparkSubmitIT {
  @TempDir Path folder;

  @Test
  void streamerRunsLockstepAndTheOtherListedTools() throws IOException {
    Streamer streamer = new Streamer(folder).addTrip(1, "Oslo", 9.5).addTrip(2, "Rome", 4);
    Path properties =
        Files.writeString(
            folder.resolve("streamer.properties"),
            """
            hoodie.meta.sync.classes=io.lockstep.hudi.LockstepSyncTool, %s
            hoodie.datasource.write.recordkey.field=id
            hoodie.datasource.write.partitionpath.field=city
            """
                .formatted(OtherTool.class.getName()));
    List<String> own = new ArrayList<>(streamer.arguments(List.of()));
    own.set(own.indexOf("--props") + 1, "file://" + properties);
    String hudi =
        jars(Host.STREAMER)
            .filter(jar -> jar.getFileName().toString().startsWith("hudi-spark"))
            .findAny()
            .orElseThrow()
            .toString();
    List<Object> arguments =
        new ArrayList<>(
            List.of("streamer", "--jars", hudi + "," + otherToolsJar(), Host.streamerJar()));
    arguments.addAll(own);

    assertThat(submit(Host.STREAMER, arguments).output()).contains(OtherTool.WORD);

    assertThat(Rows.of(streamer.table().iceberg()))
        .hasSize(2)
        .isEqualTo(Rows.of(streamer.table().delta()));
  }

  @Test
  void syncsOnExecutorsInTheirOwnProcesses() throws IOException {
    SyntheticTable table = SyntheticTable.create(folder.resolve("t"), TableShape.SMALL);
    table.insert(6);
    List<Object> arguments =
        List.of(
            "spark-sync",
            "--master",
            "local-cluster[1,1,1024]",
            "--conf",
            "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1",
            table.base(),
            "--conf",
            "hoodie.lockstep.spark.executors=always");

    assertThat(submit(Host.HUDI_1_2, arguments).output())
        .containsPattern("Finished task .*executor 0")
        .contains("Synced " + table.base());

    assertThat(HudiTable.at(table.base()).iceberg().count()).isEqualTo(table.rows().size());
    Lockstep.run("verify", "--rows", "--formats", "iceberg,delta", table.base()).assertSucceeded();
  }

  /** Lays out a Spark home from a host's jars, and runs a command with it. */
  private Child submit(Host host, List<Object> arguments) throws IOException {
    Path home = folder.resolve("spark");
    Path jars = Files.createDirectories(home.resolve("jars"));
    for (Path jar :
        jars(host).filter(jar -> !jar.getFileName().toString().startsWith("hudi-")).toList()) {
      Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
    }
    Path submit = Files.createDirectories(home.resolve("bin")).resolve("spark-submit");
    Files.writeString(
        submit,
        "#!/bin/sh\nexec \"$JAVA_HOME/bin/java\" \"@$JVM_ARGS\" -cp \"$SPARK_HOME/jars/*\" org.apache.spark.deploy.SparkSubmit \"$@\"\n");
    assertThat(submit.toFile().setExecutable(true)).isTrue();
    ProcessBuilder process = Lockstep.process(arguments).directory(folder.toFile());
    process
        .environment()
        .putAll(
            Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_SCALA_VERSION",
                "2.12",
                "JVM_ARGS",
                Project.file("integration-tests/jvm.args").toString()));
    return Child.run(process).assertSucceeded();
  }

  private Path otherToolsJar() throws IOException {
    Path jar = folder.resolve("other.jar");
    String name = OtherTool.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      out.putNextEntry(new JarEntry(name));
      Files.copy(Project.file("integration-tests/target/test-classes/" + name), out);
    }
    return jar;
  }

  private static Stream<Path> jars(Host host) {
    return Stream.of(host.jars().split(File.pathSeparator)).map(Path::of);
  }

  /** A user's second sync tool. */
  public static final class OtherTool extends HoodieSyncTool {
    static final String WORD = "The other tool ran.";

    public OtherTool(Properties properties, Configuration hadoop) {
      super(properties, hadoop);
    }

    @Override
    public void syncHoodieTable() {
      System.out.println(WORD);
    }
  }
}
