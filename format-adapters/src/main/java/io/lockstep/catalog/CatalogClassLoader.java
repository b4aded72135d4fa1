package io.lockstep.catalog;

import com.google.common.io.Resources;
import io.lockstep.core.LockstepException;
import java.io.IOException;
import java.net.URL;

/**
 * Links a user's catalog class with Lockstep's private Iceberg. As the writer's loader would define
 * it, the class implements another {@code Catalog} interface or none. So the classes of its jar, and
 * the Iceberg modules that Lockstep lacks, are defined again here from the same bytes.
 */
final class CatalogClassLoader extends ClassLoader {
  private final ClassLoader own;
  private final String jar;

  /**
   * Finds the catalog's jar.
   *
   * @param own the loader of Lockstep's private classes, which also sees the writer's
   */
  CatalogClassLoader(String catalogClass, ClassLoader own) {
    super(own);
    this.own = own;
    URL found = own.getResource(resource(catalogClass));
    if (found == null) {
      throw new LockstepException(
          "the class %s is not on the class path. Add the jar that holds it, built for Iceberg without shading."
              .formatted(catalogClass));
    }
    String url = found.toString();
    this.jar = url.substring(0, url.length() - resource(catalogClass).length());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      URL found = own.getResource(resource(name));
      boolean needsOurIceberg =
          found != null && (name.startsWith("org.apache.iceberg.") || found.toString().startsWith(jar));
      if (!needsOurIceberg || isPrivate(name)) {
        return own.loadClass(name);
      }
      try {
        byte[] bytes = Resources.toByteArray(found);
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }

  private boolean isPrivate(String name) {
    try {
      return own.equals(own.loadClass(name).getClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }

  private static String resource(String className) {
    return className.replace('.', '/') + ".class";
  }
}
