package io.lockstep.it;

import io.lockstep.testing.Manual;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Where the checkout and its build products are. The build passes these as system properties. */
public final class Project {
  private Project() {}

  /** A file of the checkout, such as {@code conf/streamer.properties}. */
  public static Path file(String relativePath) {
    return Manual.ROOT.resolve(relativePath).normalize();
  }

  /** The entries of a properties file of the checkout. */
  public static Map<String, String> properties(String relativePath) {
    Properties properties = new Properties();
    try (Reader in = Files.newBufferedReader(file(relativePath))) {
      properties.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, String> entries = new TreeMap<>();
    properties.forEach((key, value) -> entries.put(key.toString(), value.toString()));
    return entries;
  }

  public static Path bundle() {
    return Path.of(System.getProperty("lockstep.bundle")).normalize();
  }
}
