package io.lockstep.core.storage;

import static org.apache.commons.lang3.reflect.MethodUtils.invokeStaticMethod;

import com.google.common.base.Throwables;
import com.google.common.io.ByteSource;
import io.lockstep.core.LockstepException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.AccessDeniedException;
import java.util.List;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A PUT with {@code If-None-Match: *} for hadoop-aws before 3.4.2, whose {@code create} only checks
 * and then writes. S3A builds the request and lends its client, so the writer's credentials,
 * endpoint, encryption and ACL apply.
 *
 * <p>Calls are reflective because hadoop-aws 3.3 and 3.4 use different AWS SDKs under the same
 * class names, and may sit in a class loader that ours cannot see.
 */
record S3ConditionalPut(FileSystem s3a) implements AtomicCreate {
  private static final String S3A = "org.apache.hadoop.fs.s3a.S3AFileSystem";
  private static final String HEADER = "If-None-Match";
  private static final String REASON = "lockstep_conditional_put";
  private static final int FORBIDDEN = 403;
  private static final int PRECONDITION_FAILED = 412;

  static boolean supports(FileSystem fs) {
    return fs.getClass().getName().equals(S3A)
        || ClassUtils.getAllSuperclasses(fs.getClass()).stream()
            .anyMatch(type -> type.getName().equals(S3A));
  }

  static boolean isPreconditionFailure(Throwable failure) {
    return hasStatus(failure, PRECONDITION_FAILED);
  }

  @Override
  public boolean createIfAbsent(Path path, ByteSource content) throws IOException {
    long length = content.size();
    try (InputStream body = content.openStream()) {
      put(path.toUri().getPath().substring(1), body, length);
      return true;
    } catch (InvocationTargetException e) {
      if (isPreconditionFailure(e)) {
        return false;
      }
      IOException failure =
          hasStatus(e, FORBIDDEN)
              ? new AccessDeniedException(path.toString(), null, String.valueOf(e.getCause()))
              : new IOException("Cannot create %s: %s".formatted(path, e.getCause()));
      failure.initCause(e.getCause());
      throw failure;
    } catch (ReflectiveOperationException e) {
      throw new LockstepException(
          ("Cannot commit %s: this hadoop-aws offers no way to send a conditional PUT. Use"
                  + " hadoop-aws 3.3.2 or later.")
              .formatted(path),
          e);
    }
  }

  private void put(String key, InputStream body, long length)
      throws ReflectiveOperationException, IOException {
    // S3A can be set to reject requests that are made outside an audit span.
    Closeable span = (Closeable) call(s3a, "createSpan", REASON, key, "");
    try (span) {
      if (MethodUtils.getAccessibleMethod(s3a.getClass(), "getS3AInternals") == null) {
        putWithSdk1(key, body, length);
      } else {
        putWithSdk2(key, body, length);
      }
    }
  }

  private void putWithSdk1(String key, InputStream body, long length)
      throws ReflectiveOperationException {
    // The last argument is optional: headers up to 3.3.4, options from 3.3.5.
    Object[] arguments = {key, body, length, null};
    Object helper = call(s3a, "getWriteOperationHelper");
    Object request = call(helper, "createPutObjectRequest", arguments);
    call(request, "putCustomRequestHeader", HEADER, "*");
    // The public accessor logs a warning on each call.
    call(MethodUtils.invokeMethod(s3a, true, "getAmazonS3Client"), "putObject", request);
  }

  private void putWithSdk2(String key, InputStream body, long length)
      throws ReflectiveOperationException {
    Object options =
        invokeStaticMethod(load("org.apache.hadoop.fs.s3a.impl.PutObjectOptions"), "keepingDirs");
    Object factory = call(s3a, "getRequestFactory");
    Object request = call(factory, "newPutObjectRequestBuilder", key, options, length, false);
    Object existing = call(request, "overrideConfiguration");
    Object overrides =
        existing != null
            ? call(existing, "toBuilder")
            : invokeStaticMethod(
                load("software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration"), "builder");
    call(overrides, "putHeader", HEADER, "*");
    call(request, "overrideConfiguration", call(overrides, "build"));
    Object payload =
        invokeStaticMethod(
            load("software.amazon.awssdk.core.sync.RequestBody"), "fromInputStream", body, length);
    Object client = call(call(s3a, "getS3AInternals"), "getAmazonS3Client", REASON);
    call(client, "putObject", call(request, "build"), payload);
  }

  /** Calls a public method, also where the class that implements it is private. */
  private static Object call(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    Method method =
        MethodUtils.getMatchingAccessibleMethod(
            target.getClass(), name, ClassUtils.toClass(arguments));
    if (method == null) {
      throw new NoSuchMethodException(target.getClass().getName() + "." + name);
    }
    method.setAccessible(true);
    return method.invoke(target, arguments);
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, true, s3a.getClass().getClassLoader());
  }

  /** Whether a cause is an answer from S3 with this HTTP status, in either SDK. */
  private static boolean hasStatus(Throwable failure, int status) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      for (String accessor : List.of("getStatusCode", "statusCode")) {
        try {
          if (Integer.valueOf(status).equals(call(cause, accessor))) {
            return true;
          }
        } catch (ReflectiveOperationException ignored) {
          // This cause is no answer from S3.
        }
      }
    }
    return false;
  }
}
