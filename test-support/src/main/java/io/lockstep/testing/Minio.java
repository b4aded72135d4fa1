package io.lockstep.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** A MinIO server with one bucket, shared by the tests of a JVM and stopped when it exits. */
public record Minio(String endpoint) {
  public static final String BUCKET = "lake";
  public static final String ACCESS_KEY = "testkey";
  public static final String SECRET_KEY = "testsecret";

  /** The keys, as the AWS SDK looks for them in the environment. */
  public static final Map<String, String> CREDENTIALS =
      Map.of("AWS_ACCESS_KEY_ID", ACCESS_KEY, "AWS_SECRET_ACCESS_KEY", SECRET_KEY);

  private static final String BINARY_VARIABLE = "LOCKSTEP_MINIO";
  private static final String IMAGE = "minio/minio:RELEASE.2025-01-20T14-49-07Z";
  private static final String HEALTH = "/minio/health/cluster";
  private static final int CONTAINER_PORT = 9000;
  private static final int START_ATTEMPTS = 600;
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "MINIO_ROOT_USER",
          ACCESS_KEY,
          "MINIO_ROOT_PASSWORD",
          SECRET_KEY,
          "MINIO_UPDATE",
          "off",
          "MINIO_BROWSER",
          "off",
          "MINIO_CALLHOME_ENABLE",
          "off",
          // Lets clients ask for server-side encryption. The key is 32 zero bytes.
          "MINIO_KMS_SECRET_KEY",
          "test-key:" + "A".repeat(43) + "=");

  private static @Nullable Minio shared;

  /**
   * The server: a container where Docker exists, else the binary that {@code LOCKSTEP_MINIO} names.
   * With neither, the calling test is reported as skipped.
   */
  public static synchronized Minio shared() {
    if (shared == null) {
      shared = hasDocker() ? startContainer() : startBinary();
    }
    return shared;
  }

  /** An {@code s3a://} folder that no other test uses. */
  public String newFolder() {
    return "s3a://" + BUCKET + "/" + UUID.randomUUID();
  }

  /** The Hadoop settings that lead to this server. */
  public Map<String, String> hadoopSettings() {
    Map<String, String> settings = new HashMap<>();
    settings.put("fs.s3a.endpoint", endpoint);
    settings.put("fs.s3a.endpoint.region", "us-east-1");
    settings.put("fs.s3a.path.style.access", "true");
    settings.put("fs.s3a.connection.ssl.enabled", "false");
    settings.put("fs.s3a.access.key", ACCESS_KEY);
    settings.put("fs.s3a.secret.key", SECRET_KEY);
    settings.put(
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
    return settings;
  }

  public Configuration configuration() {
    Configuration hadoop = new Configuration();
    hadoopSettings().forEach(hadoop::set);
    return hadoop;
  }

  private static boolean hasDocker() {
    boolean installed =
        System.getenv("DOCKER_HOST") != null
            || Files.exists(Path.of("/var/run/docker.sock"))
            || Files.exists(Path.of(System.getProperty("user.home"), ".docker/run/docker.sock"));
    return installed && DockerClientFactory.instance().isDockerAvailable();
  }

  /** Testcontainers removes the container when the JVM ends. */
  private static Minio startContainer() {
    GenericContainer<?> container = new GenericContainer<>(IMAGE);
    container.withEnv(ENVIRONMENT);
    container.addExposedPort(CONTAINER_PORT);
    container.withCreateContainerCmdModifier(command -> command.withEntrypoint("sh"));
    container.setCommand("-c", "mkdir -p /data/" + BUCKET + " && exec minio server /data");
    container.setWaitStrategy(Wait.forHttp(HEALTH));
    container.start();
    return new Minio(
        "http://" + container.getHost() + ":" + container.getMappedPort(CONTAINER_PORT));
  }

  private static Minio startBinary() {
    String binary = System.getenv().getOrDefault(BINARY_VARIABLE, "");
    Assumptions.assumeFalse(
        binary.isBlank(), "Needs Docker, or the path of a minio binary in " + BINARY_VARIABLE);
    try {
      Path home = Files.createTempDirectory("minio");
      // MinIO takes each top folder for a bucket.
      Files.createDirectories(home.resolve("data").resolve(BUCKET));
      String address = "127.0.0.1:" + freePort();
      ProcessBuilder builder =
          new ProcessBuilder(binary, "server", "--address", address, "--certs-dir", "certs", "data")
              .directory(home.toFile())
              .redirectErrorStream(true)
              .redirectOutput(home.resolve("log").toFile());
      builder.environment().putAll(ENVIRONMENT);
      builder.environment().put("HOME", home.toString());
      Process server = builder.start();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server, home)));
      Minio minio = new Minio("http://" + address);
      for (int attempt = 0; !minio.isReady(); attempt++) {
        if (attempt == START_ATTEMPTS || server.waitFor(100, TimeUnit.MILLISECONDS)) {
          throw new IOException("MinIO did not start:\n" + Files.readString(home.resolve("log")));
        }
      }
      return minio;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private static void stop(Process server, Path home) {
    server.destroyForcibly().onExit().join();
    FileUtil.fullyDelete(home.toFile());
  }

  private boolean isReady() {
    try {
      HttpURLConnection health =
          (HttpURLConnection) URI.create(endpoint + HEALTH).toURL().openConnection(Proxy.NO_PROXY);
      return health.getResponseCode() == HttpURLConnection.HTTP_OK;
    } catch (IOException e) {
      return false;
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
