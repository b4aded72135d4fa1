package io.lockstep.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A Spark installation with Spark's real submitter, and neither Hudi nor Lockstep. */
public record SparkHome(Path folder) {
  /** Lays it out from a host's jars. */
  public static SparkHome of(Host host, Path folder) throws IOException {
    SparkHome home = new SparkHome(folder);
    Path jars = Files.createDirectories(folder.resolve("jars"));
    for (Path jar : host.jarFiles()) {
      if (!jar.getFileName().toString().startsWith("hudi-")) {
        Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
      }
    }
    Files.createDirectories(home.submitter().getParent());
    Files.writeString(
        home.submitter(),
        "#!/bin/sh\nexec \"$JAVA_HOME/bin/java\" \"@$JVM_ARGS\" -cp \"$SPARK_HOME/jars/*\" org.apache.spark.deploy.SparkSubmit \"$@\"\n");
    assertThat(home.submitter().toFile().setExecutable(true)).isTrue();
    return home;
  }

  public Path submitter() {
    return folder.resolve("bin/spark-submit");
  }

  /** What a process needs that starts the submitter. */
  public Map<String, String> environment() {
    return Map.of(
        "SPARK_HOME", folder.toString(),
        "SPARK_SCALA_VERSION", "2.12",
        "JAVA_HOME", System.getProperty("java.home"),
        "JVM_ARGS", Project.file("integration-tests/jvm.args").toString());
  }
}
