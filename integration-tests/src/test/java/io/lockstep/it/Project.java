package io.lockstep.it;

import java.nio.file.Path;

/** Where the checkout and its build products are. The build passes these as system properties. */
public final class Project {
  private Project() {}

  /** A file of the checkout, such as {@code conf/streamer.properties}. */
  public static Path file(String relativePath) {
    return Path.of(System.getProperty("lockstep.root")).resolve(relativePath).normalize();
  }

  public static Path bundle() {
    return Path.of(System.getProperty("lockstep.bundle")).normalize();
  }
}
