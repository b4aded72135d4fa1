package io.lockstep.catalog;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.lockstep.core.LockstepException;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.text.WordUtils;

/**
 * Calls Glue through whichever AWS SDK the writer has, which brings its credentials, region, proxy
 * and retries. Writers have one of three with no class in common, so requests and answers are
 * Glue's own JSON, mapped onto the SDK's model classes as beans.
 */
final class GlueSdk implements AutoCloseable {
  /** Comes with hadoop-aws 3.4, EMR 7 and iceberg-aws-bundle. */
  static final String V2 = "software.amazon.awssdk";

  /** Comes with hadoop-aws 3.3, and so with Spark 3, and with EMR 6. */
  static final String V1 = "com.amazonaws";

  /** Comes with hudi-aws-bundle. */
  private static final String HUDI_V2 = "org.apache.hudi." + V2;

  private static final ObjectMapper BEANS =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.UPPER_CAMEL_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .addModule(new SimpleModule().addSerializer(Instant.class, ToStringSerializer.instance))
          .build();

  private final String root;
  private final Object client;

  /**
   * Builds a client.
   *
   * @param root the SDK's root package
   */
  GlueSdk(String root, CatalogConfig config) {
    this.root = root;
    try {
      this.client = root.equals(V1) ? buildV1(config) : buildV2(root, config);
    } catch (ReflectiveOperationException e) {
      throw new LockstepException(
          "cannot make a Glue client. If the SDK finds no region, set "
              + config.key("region")
              + ".",
          e);
    }
  }

  static GlueSdk ofWriter(CatalogConfig config) {
    for (String root : List.of(V2, V1, HUDI_V2)) {
      if (Connections.hasClass(api(root))) {
        return new GlueSdk(root, config);
      }
    }
    throw new LockstepException(
        "no Glue client is on the class path. Add software.amazon.awssdk:glue, com.amazonaws:aws-java-sdk-glue (both are in the SDK bundle that hadoop-aws needs) or org.apache.hudi:hudi-aws-bundle.");
  }

  /** Runs an operation, such as GetTable, and returns the SDK's own answer. */
  Object call(String operation, ObjectNode request) throws IOException {
    try {
      Class<?> type = load(root + ".services.glue.model." + operation + "Request");
      return load(api(root))
          .getMethod(WordUtils.uncapitalize(operation), type)
          .invoke(client, toModel(request, type));
    } catch (InvocationTargetException e) {
      throw new Refusal(Objects.requireNonNull(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new LockstepException("this AWS SDK is not one that Lockstep knows.", e);
    }
  }

  /** The table in the answer to GetTable. */
  JsonNode tableIn(Object answer) {
    try {
      return BEANS.valueToTree(
          root.equals(V1)
              ? invoke(answer, "getTable")
              : invoke(invoke(answer, "table"), "toBuilder"));
    } catch (ReflectiveOperationException e) {
      throw new LockstepException("this AWS SDK is not one that Lockstep knows.", e);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      load(api(root)).getMethod(root.equals(V1) ? "shutdown" : "close").invoke(client);
    } catch (ReflectiveOperationException e) {
      throw new IOException(e);
    }
  }

  private Object toModel(ObjectNode request, Class<?> type)
      throws ReflectiveOperationException, IOException {
    Class<?> bean =
        root.equals(V1) ? type : (Class<?>) type.getMethod("serializableBuilderClass").invoke(null);
    Object filled = BEANS.treeToValue(request, bean);
    if (request.has("VersionId") && !hasVersionId(bean)) {
      throw new LockstepException(
          "this AWS SDK is too old for Glue's optimistic locking. Use 1.12.262, 2.18.40 or later.");
    }
    return root.equals(V1)
        ? filled
        : load(type.getName() + "$Builder").getMethod("build").invoke(filled);
  }

  private static boolean hasVersionId(Class<?> bean) {
    return List.of(bean.getMethods()).stream().anyMatch(m -> m.getName().equals("setVersionId"));
  }

  private static Object buildV1(CatalogConfig config) throws ReflectiveOperationException {
    Object builder =
        load(V1 + ".services.glue.AWSGlueClientBuilder").getMethod("standard").invoke(null);
    Optional<String> region = config.get("region");
    Optional<String> endpoint = config.get("endpoint");
    if (endpoint.isPresent()) {
      Class<?> type = load(V1 + ".client.builder.AwsClientBuilder$EndpointConfiguration");
      Object where =
          type.getConstructor(String.class, String.class)
              .newInstance(endpoint.get(), region.orElse(null));
      builder.getClass().getMethod("setEndpointConfiguration", type).invoke(builder, where);
    } else if (region.isPresent()) {
      builder.getClass().getMethod("setRegion", String.class).invoke(builder, region.get());
    }
    return invoke(builder, "build");
  }

  private static Object buildV2(String root, CatalogConfig config)
      throws ReflectiveOperationException {
    Object builder = load(api(root)).getMethod("builder").invoke(null);
    Class<?> builders = load(api(root) + "Builder");
    Optional<String> region = config.get("region");
    if (region.isPresent()) {
      Class<?> type = load(root + ".regions.Region");
      builders
          .getMethod("region", type)
          .invoke(builder, type.getMethod("of", String.class).invoke(null, region.get()));
    }
    Optional<String> endpoint = config.get("endpoint");
    if (endpoint.isPresent()) {
      builders.getMethod("endpointOverride", URI.class).invoke(builder, URI.create(endpoint.get()));
    }
    return builders.getMethod("build").invoke(builder);
  }

  private static String api(String root) {
    return root + (root.equals(V1) ? ".services.glue.AWSGlue" : ".services.glue.GlueClient");
  }

  private static Object invoke(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, true, GlueSdk.class.getClassLoader());
  }

  /** What the SDK threw, after its own retries. */
  static final class Refusal extends IOException {
    private static final long serialVersionUID = 1L;

    private final String code;

    private Refusal(Throwable cause) {
      super(cause);
      this.code = cause.getClass().getSimpleName();
    }

    /** Every SDK names its exceptions after Glue's error codes. */
    boolean is(String errorCode) {
      return code.equals(errorCode);
    }
  }
}
