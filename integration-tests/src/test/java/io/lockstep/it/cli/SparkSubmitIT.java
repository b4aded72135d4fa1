package io.lockstep.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.Child;
import io.lockstep.it.Host;
import io.lockstep.it.HudiTable;
import io.lockstep.it.Project;
import io.lockstep.it.Rows;
import io.lockstep.it.SparkHome;
import io.lockstep.it.Streamer;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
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
    Files.writeString(
        folder.resolve("streamer.properties"),
        """
            hoodie.meta.sync.classes=io.lockstep.hudi.LockstepSyncTool, %s
            hoodie.datasource.write.recordkey.field=id
            hoodie.datasource.write.partitionpath.field=city
            hoodie.streamer.source.dfs.root=file://%2$s/in
            hoodie.streamer.schemaprovider.source.schema.file=file://%2$s/trip.avsc
            """
            .formatted(OtherTool.class.getName(), folder));
    String jars = Host.STREAMER.hudiBundle() + "," + otherToolsJar();
    List<Object> arguments =
        new ArrayList<>(List.of("streamer", "--jars", jars, Host.streamerJar()));
    arguments.addAll(streamer.arguments(List.of()));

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

  private Child submit(Host host, List<Object> arguments) throws IOException {
    ProcessBuilder process = Lockstep.process(arguments).directory(folder.toFile());
    process.environment().putAll(SparkHome.of(host, folder.resolve("spark")).environment());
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
