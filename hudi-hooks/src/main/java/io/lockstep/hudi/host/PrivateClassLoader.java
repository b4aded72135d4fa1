package io.lockstep.hudi.host;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Loads the bundle's private classes, ahead of any that the writer has under the same names.
 *
 * <p>Other classes are the writer's. One that refers to Hudi, Avro, Iceberg or Lockstep's core,
 * such as a payload or a catalog, is defined again here, so that it implements the private
 * interfaces and not the writer's.
 */
final class PrivateClassLoader extends URLClassLoader {
  private static final String FOLDER = "META-INF/lockstep/private/";
  private static final String MARKER = "io/lockstep/core/LockstepException.class";
  private static final String AVRO_PROPERTIES =
      "META-INF/maven/org.apache.avro/avro/pom.properties";
  private static final String SERVICES = "META-INF/services/";
  private static final Pattern ALWAYS_SHARED =
      Pattern.compile(
          "(java|javax|jdk|sun|scala|org\\.slf4j|org\\.apache\\.(hadoop|spark))\\..*"
              + "|io\\.lockstep\\.hudi\\.(host\\.)?[^.]+");
  private static final List<String> PRIVATE_APIS =
      Arrays.asList(
          "org/apache/hudi/", "org/apache/avro/", "org/apache/iceberg/", "io/lockstep/core/");

  static {
    registerAsParallelCapable();
  }

  PrivateClassLoader(URL folder, ClassLoader writer) {
    super(new URL[] {folder}, writer);
  }

  /** The loader for the jar that holds {@code hostClass}. */
  static PrivateClassLoader inBundleOf(Class<?> hostClass) {
    URL marker = hostClass.getResource("/" + FOLDER + MARKER);
    if (marker == null) {
      throw new IllegalStateException(
          "Cannot start Lockstep: the class path lacks "
              + FOLDER
              + ". Add lockstep-hudi-bundle.jar, and keep that folder if you repackage it.");
    }
    String address = marker.toString();
    try {
      URL folder = new URL(address.substring(0, address.length() - MARKER.length()));
      PrivateClassLoader loader = new PrivateClassLoader(folder, hostClass.getClassLoader());
      loader.defineAvroPackage(new URL(folder, AVRO_PROPERTIES));
      return loader;
    } catch (IOException e) {
      throw new IllegalStateException("Cannot start Lockstep from " + address, e);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      if (!name.startsWith("java.") && isPrivate(name)) {
        return findClass(name);
      }
      byte[] bytecode = ALWAYS_SHARED.matcher(name).matches() ? null : writersBytecode(name);
      return bytecode != null && usesPrivateApi(bytecode)
          ? defineClass(name, bytecode, 0, bytecode.length)
          : getParent().loadClass(name);
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL own = findResource(name);
    return own != null ? own : getParent().getResource(name);
  }

  /** Hides the writer's providers of a private library's services: they fit another version. */
  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    List<URL> found = Collections.list(findResources(name));
    boolean isLibraryService =
        name.startsWith(SERVICES)
            && !name.startsWith(SERVICES + "io.lockstep.")
            && isPrivate(name.substring(SERVICES.length()));
    if (!isLibraryService) {
      found.addAll(Collections.list(getParent().getResources(name)));
    }
    return Collections.enumeration(found);
  }

  /** Hudi asks Avro's package for its version, which an unpacked jar has no manifest to give. */
  private void defineAvroPackage(URL mavenProperties) throws IOException {
    Properties avro = new Properties();
    try (InputStream in = mavenProperties.openStream()) {
      avro.load(in);
    }
    String version = avro.getProperty("version");
    definePackage("org.apache.avro", null, null, null, null, version, null, null);
  }

  private boolean isPrivate(String className) {
    return findResource(fileOf(className)) != null;
  }

  private byte @Nullable [] writersBytecode(String className) throws ClassNotFoundException {
    try (InputStream in = getParent().getResourceAsStream(fileOf(className))) {
      if (in == null) {
        return null;
      }
      ByteArrayOutputStream bytecode = new ByteArrayOutputStream();
      IOUtils.copyBytes(in, bytecode, 8192);
      return bytecode.toByteArray();
    } catch (IOException e) {
      throw new ClassNotFoundException(className, e);
    }
  }

  private static boolean usesPrivateApi(byte[] bytecode) {
    String text = new String(bytecode, StandardCharsets.ISO_8859_1);
    return PRIVATE_APIS.stream().anyMatch(text::contains);
  }

  private static String fileOf(String className) {
    return className.replace('.', '/') + ".class";
  }
}
