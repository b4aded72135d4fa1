package io.lockstep.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.lockstep.testing.Minio;
import io.lockstep.testing.SyntheticTable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs each command as a process, from the archive unpacked outside the checkout. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class ArchiveIT {
  @TempDir static Path installation;
  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeAll
  static void unpack() throws IOException, InterruptedException {
    Path home = Files.createDirectories(installation.resolve("my tools"));
    Process tar =
        new ProcessBuilder(
                "tar",
                "xzf",
                System.getProperty("lockstep.archive"),
                "--strip-components=1",
                "-C",
                home.toString())
            .inheritIO()
            .start();
    assertThat(tar.waitFor()).isZero();
    Files.createSymbolicLink(installation.resolve("lockstep"), Path.of("my tools/bin/lockstep"));
  }

  @Test
  void takesATableFromItsFirstSyncToItsRelease() throws Exception {
    SyntheticTable table = Tables.withSixFiles(folder.resolve("заказы"));
    assertThat(run("sync", "заказы/").exits(0, "+6 -0 files").err()).isEmpty();
    Run first = run("status", "--json", "заказы").exits(0);
    assertThat(first.json().at("/views/1/versionsKept").asInt()).isOne();
    assertThat(installation.resolve("cache")).isDirectoryContaining("glob:**.jsa");

    String commit = table.upsert(0);
    run("status", "заказы").exits(1, "1 commit and");
    assertThat(run("sync", "--full", "--json", "заказы").exits(0).json().findValuesAsText("commit"))
        .containsExactly(commit, commit);
    assertThat(run("verify", "--rows", "заказы").exits(0, "DELTA: matches Hudi at " + commit).err())
        .isEmpty();
    run("release", "заказы", "--format", "Delta", "--yes")
        .exits(0, "is now an ordinary DELTA table");
  }

  @Test
  void helpsAndCompletes() throws Exception {
    assertThat(installation.resolve("my tools/NOTICE")).content().contains("Kryo", "SLF4J");
    run("--help").exits(0, "Exit codes");
    run("--version").exits(0, "Lockstep 0.");
    run("snyc").exits(2, "Did you mean 'sync'?");
    assertThat(run("sync", "--verbose", "nothing").err()).contains("\tat io.lockstep");
    Path script =
        Files.writeString(
            folder.resolve("completion"), run("completion").exits(0, "--dry-run").out());
    assertThat(
            new ProcessBuilder(
                    "bash", "-c", "source \"$0\" && complete -p lockstep", script.toString())
                .start()
                .waitFor())
        .isZero();
  }

  @Test
  void refusesAnOldJava() throws Exception {
    Path java = Files.createDirectories(folder.resolve("jdk/bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\necho 'openjdk full version \"11.0.30+7\"' >&2\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    environment.put("JAVA_HOME", folder.resolve("jdk").toString());

    run("status", "t").exits(2, "is Java 11.0.30", "Java 17 or newer");
  }

  @Test
  void watchesTablesThatAreAddedAndServesMetrics() throws Exception {
    SyntheticTable first = Tables.withSixFiles(folder.resolve("first"));
    Tables.withSixFiles(folder.resolve("second"));
    Path datasets =
        Files.writeString(
            folder.resolve("my.yaml"),
            "datasets:\n- tableBasePath: first\n- tableBasePath: nothing\n");
    Process watcher =
        process(
                "--datasetConfig",
                "my.yaml",
                "--continuousMode",
                "--continuousModeInterval",
                "1",
                "--metrics",
                "0")
            .redirectErrorStream(true)
            .start();
    try (BufferedReader output = watcher.inputReader(UTF_8)) {
      URI metrics =
          URI.create(await(output, "Serving metrics at http://127.0.0.1:").replaceFirst(".* ", ""));
      await(output, "first: ICEBERG at");
      await(output, first.upsert(0));
      Files.writeString(datasets, "- tableBasePath: second\n", StandardOpenOption.APPEND);
      await(output, "second: ICEBERG at");
      String page =
          HttpClient.newHttpClient()
              .send(HttpRequest.newBuilder(metrics).build(), HttpResponse.BodyHandlers.ofString())
              .body();
      assertThat(page)
          .contains("# TYPE lockstep_files_added_total counter")
          .contains(
              "lockstep_files_added_total{table=\"%s\",format=\"DELTA\"} 7\n"
                  .formatted(first.base().toRealPath()))
          .contains("lockstep_sync_ok{table=\"%s/nothing\"} 0\n".formatted(folder.toRealPath()));
    } finally {
      watcher.destroy();
      watcher.waitFor();
    }
  }

  @Test
  void worksOnS3() throws Exception {
    Minio minio = Minio.shared();
    org.apache.hadoop.fs.Path remote = new org.apache.hadoop.fs.Path(minio.newFolder());
    Configuration hadoop = minio.configuration();
    FileUtil.copy(
        Tables.withSixFiles(folder.resolve("local")).base().toFile(),
        remote.getFileSystem(hadoop),
        remote,
        false,
        hadoop);

    Configuration site = new Configuration(false);
    Maps.filterKeys(minio.hadoopSettings(), key -> !key.matches(".*(\\.key|provider)"))
        .forEach(site::set);
    try (OutputStream out = Files.newOutputStream(folder.resolve("core-site.xml"))) {
      site.writeXml(out);
    }
    environment.putAll(Minio.CREDENTIALS);
    String path = remote.toString().replace("s3a://", "s3://");
    assertThat(run("sync", "--hadoopConfig", "core-site.xml", path).exits(0, "+6 -0 files").err())
        .doesNotContain("WARN");
    environment.put("HADOOP_CONF_DIR", folder.toString());
    run("verify", "--rows", path).exits(0, "ICEBERG: matches", "DELTA: matches");

    environment.put("AWS_SECRET_ACCESS_KEY", "hunter2");
    assertThat(run("sync", path).exits(1, "Access was denied", "credentials").err())
        .doesNotContain("hunter2");
  }

  @Test
  void turnsTheListedSyncClassesIntoStreamersFlags() throws Exception {
    Path spark = Files.createDirectories(folder.resolve("spark/bin")).getParent();
    assertThat(
            Files.writeString(
                    spark.resolve("bin/spark-submit"), "#!/bin/sh\nprintf '%s\\n' \"$@\"\nexit 7\n")
                .toFile()
                .setExecutable(true))
        .isTrue();
    Files.writeString(
        Files.createDirectories(spark.resolve("conf")).resolve("spark-defaults.conf"),
        "spark.jars  default.jar\n");
    Files.writeString(
        folder.resolve("p.properties"), "hoodie.meta.sync.classes = a.One, a.Two\r\n");
    environment.put("SPARK_HOME", spark.toString());
    String bundle =
        installation
            .toRealPath()
            .resolve("my tools/plugin/lockstep-hudi-bundle.jar")
            .toUri()
            .toString();

    assertThat(
            run(
                    "streamer",
                    "--master=local",
                    "--conf",
                    "a=$HOME; 'b c'",
                    "u.jar",
                    "--props",
                    "p.properties",
                    "--continuous")
                .exits(7)
                .out()
                .lines())
        .containsExactly(
            "--master",
            "local",
            "--conf",
            "a=$HOME; 'b c'",
            "--jars",
            "default.jar," + bundle,
            "--class",
            "org.apache.hudi.utilities.streamer.HoodieStreamer",
            "u.jar",
            "--props",
            "p.properties",
            "--continuous",
            "--enable-sync",
            "--sync-tool-classes",
            "a.One,a.Two,io.lockstep.hudi.LockstepSyncTool");
    assertThat(
            run(
                    "streamer",
                    "--jars",
                    "x.jar",
                    "--class",
                    "My",
                    "u.jar",
                    "--enable-sync",
                    "--hoodie-conf",
                    "hoodie.meta.sync.classes=a.Three",
                    "--help")
                .exits(7)
                .out()
                .lines())
        .containsExactly(
            "--jars",
            "x.jar," + bundle,
            "--class",
            "My",
            "u.jar",
            "--enable-sync",
            "--hoodie-conf",
            "hoodie.meta.sync.classes=a.Three",
            "--help",
            "--sync-tool-classes",
            "org.apache.hudi.hive.HiveSyncTool,a.Three,io.lockstep.hudi.LockstepSyncTool");
  }

  private static String await(BufferedReader output, String text) {
    return output.lines().filter(line -> line.contains(text)).findFirst().orElseThrow();
  }

  private ProcessBuilder process(String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, installation.resolve("lockstep").toString());
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("(AWS|SPARK|HADOOP|LOCKSTEP|LC)_.*|LANG"));
    builder.environment().putAll(environment);
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder
        .environment()
        .put("JAVA_HOME", environment.getOrDefault("JAVA_HOME", System.getProperty("java.home")));
    builder.environment().put("LOCKSTEP_CACHE", installation.resolve("cache").toString());
    return builder;
  }

  private Run run(String... arguments) throws IOException, InterruptedException {
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    int exitCode =
        process(arguments)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start()
            .waitFor();
    return new Run(exitCode, Files.readString(out), Files.readString(err));
  }
}
