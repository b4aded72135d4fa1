package io.lockstep.catalog;

/** Compares and spells locations, which each catalog and engine writes in its own way. */
final class Locations {
  private Locations() {}

  static boolean same(String one, String other) {
    return canonical(one).equals(canonical(other));
  }

  static boolean isUnder(String file, String folder) {
    return canonical(file).startsWith(canonical(folder) + "/");
  }

  /** With a scheme, lest a server take a local path for one on its own default file system. */
  static String qualified(String location) {
    return location.startsWith("/") ? "file://" + location : location;
  }

  static String withS3Scheme(String location, String scheme) {
    return location.replaceFirst("^s3[an]?://", scheme + "://");
  }

  private static String canonical(String location) {
    return withS3Scheme(location, "s3").replaceFirst("^file:/+", "/").replaceFirst("/+$", "");
  }
}
