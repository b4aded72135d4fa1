package io.lockstep.hudi.host;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/** Starts the one {@link Engine} of this process, behind its class loader. Thread safe. */
final class Engines {
  private static final String ENGINE_CLASS = "io.lockstep.hudi.engine.BundledEngine";
  private static final int JAVA_17_CLASS_VERSION = 61;

  private static @Nullable Engine engine;

  private Engines() {}

  static synchronized Engine get() {
    if (engine == null) {
      engine = start();
    }
    return engine;
  }

  /**
   * Wraps {@code target} so that its calls run with {@code loader} as the thread's context loader,
   * through which Avro, Kryo, Iceberg and Spark look classes up.
   */
  static <T> T withContextLoader(Class<T> type, T target, @Nullable ClassLoader loader) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Thread thread = Thread.currentThread();
              ClassLoader before = thread.getContextClassLoader();
              thread.setContextClassLoader(loader);
              try {
                return method.invoke(target, arguments);
              } catch (InvocationTargetException e) {
                throw e.getTargetException();
              } finally {
                thread.setContextClassLoader(before);
              }
            }));
  }

  private static Engine start() {
    if (Double.parseDouble(System.getProperty("java.class.version")) < JAVA_17_CLASS_VERSION) {
      throw new IllegalStateException(
          "Cannot start Lockstep on Java "
              + System.getProperty("java.version")
              + ": it needs Java 17 or later. Run the writer on Java 17, or take the plugin out"
              + " and publish with 'lockstep sync --watch'.");
    }
    ClassLoader loader = PrivateClassLoader.inBundleOf(Engines.class);
    try {
      Engine bundled =
          loader.loadClass(ENGINE_CLASS).asSubclass(Engine.class).getConstructor().newInstance();
      return withContextLoader(Engine.class, bundled, loader);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "Cannot start Lockstep: its jar is incomplete. Use lockstep-hudi-bundle.jar as built.",
          e);
    }
  }
}
