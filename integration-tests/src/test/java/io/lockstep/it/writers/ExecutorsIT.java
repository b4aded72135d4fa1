package io.lockstep.it.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.Child;
import io.lockstep.it.Host;
import io.lockstep.it.HudiTable;
import io.lockstep.it.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Executors in their own processes, with Hudi and the bundle given to spark-submit's --jars. */
class ExecutorsIT {
  @Test
  void footersStandInsAndWriterSupportRunOnExecutors(@TempDir Path folder) throws IOException {
    Path home = folder.resolve("spark");
    Path sparkJars = Files.createDirectories(home.resolve("jars"));
    List<String> userJars = new ArrayList<>(List.of(Project.bundle().toString()));
    for (String jar : Host.HUDI_1_2.jars().split(File.pathSeparator)) {
      Path name = Path.of(jar).getFileName();
      if (name.toString().startsWith("hudi-")) {
        userJars.add(jar);
      } else {
        Files.createSymbolicLink(sparkJars.resolve(name), Path.of(jar));
      }
    }
    Files.createFile(home.resolve("RELEASE"));
    HudiTable table = HudiTable.at(folder.resolve("trips"));
    Path testClasses = Project.file("integration-tests/target/test-classes");
    ProcessBuilder submit =
        Host.HUDI_1_2.process(
            List.of("-Dspark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"),
            "org.apache.spark.deploy.SparkSubmit",
            List.of(
                "--master",
                "local-cluster[1,2,1024]",
                "--jars",
                String.join(",", userJars),
                "--class",
                ClusterWriter.class.getName(),
                "spark-internal",
                table.basePath()));
    submit.environment().put("SPARK_HOME", home.toString());
    submit.environment().put("SPARK_SCALA_VERSION", "2.12");
    submit.environment().put("CLASSPATH", testClasses + File.pathSeparator + sparkJars + "/*");

    Child writer = Child.run(submit).assertSucceeded();

    assertThat(writer.output()).contains("Stage done: collect at SparkCluster.java");
    List<String> hudi = Files.readAllLines(Path.of(table.basePath() + ".rows"));
    assertThat(hudi).hasSize(3);
    Views.assertRows(table, hudi);
    assertThat(table.iceberg("files").where("file_path LIKE '%/.hoodie/%'").count()).isOne();
  }
}
