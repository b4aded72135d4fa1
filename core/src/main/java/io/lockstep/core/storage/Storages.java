package io.lockstep.core.storage;

import com.google.common.base.CharMatcher;
import io.lockstep.core.config.ConfigException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;

/** Opens {@link Storage}, and spells paths the way it expects them. */
public final class Storages {
  private static final Pattern SCHEME = Pattern.compile("^([a-zA-Z][a-zA-Z0-9+.-]*):(?=/)");
  private static final Pattern HADOOP_S3 = Pattern.compile("^s3[an]://");

  private Storages() {}

  /** Storage for paths on any file system that {@code hadoop} configures. Does no I/O. */
  public static Storage of(Configuration hadoop) {
    return new RoutingStorage(hadoop);
  }

  /**
   * The one spelling of a path that a person typed: absolute, with no trailing slash, and with no
   * scheme if it is local. A path without a scheme is taken to be on the default file system, so
   * qualify a path once only.
   */
  public static String qualify(String path, Configuration hadoop) {
    URI uri = absolute(path.strip(), hadoop).toUri();
    String rest = CharMatcher.is('/').trimTrailingFrom(uri.getPath());
    String authority = uri.getAuthority() == null ? "" : uri.getAuthority();
    if (!uri.getScheme().equals("file")) {
      return servedScheme(uri.getScheme(), hadoop)
          + (authority.isEmpty() ? ":" : "://" + authority)
          + rest;
    }
    if (!authority.isEmpty() && !authority.equalsIgnoreCase("localhost")) {
      throw new ConfigException(
          "Cannot use the path '%s': it names a host. For a local folder write file:///%s%s."
              .formatted(path, authority, rest));
    }
    return rest.isEmpty() ? "/" : rest;
  }

  /** A qualified path as readers outside Hadoop know it. */
  public static String published(String path) {
    return HADOOP_S3.matcher(path).replaceFirst("s3://");
  }

  /**
   * Whether a file is the scratch file of an atomic write that crashed. Nothing points at it, and
   * should the write be alive after all, deleting the file only makes it fail.
   */
  public static boolean isAbandoned(FileInfo file) {
    return ScratchFiles.isAbandoned(file);
  }

  /** Plain Hadoop has no connector for {@code s3://}, the spelling that people and views use. */
  static String servedScheme(String scheme, Configuration hadoop) {
    if (!scheme.equals("s3")) {
      return scheme;
    }
    try {
      FileSystem.getFileSystemClass(scheme, hadoop);
      return scheme;
    } catch (UnsupportedFileSystemException e) {
      return "s3a";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path absolute(String text, Configuration hadoop) {
    if (text.isEmpty()) {
      throw new ConfigException("Cannot use an empty path: name the table's folder.");
    }
    try {
      Path path = parse(text);
      URI uri = path.toUri();
      if (uri.getScheme() != null && uri.getAuthority() != null) {
        return path;
      }
      FileSystem fs = path.getFileSystem(hadoop);
      return path.makeQualified(fs.getUri(), fs.getWorkingDirectory());
    } catch (IOException | IllegalArgumentException e) {
      throw new ConfigException("Cannot use the path '%s': %s.".formatted(text, e.getMessage()));
    }
  }

  private static Path parse(String text) {
    Matcher scheme = SCHEME.matcher(text);
    if (scheme.find()) {
      return new Path(scheme.group(1).toLowerCase(Locale.ROOT) + text.substring(scheme.end(1)));
    }
    // In this form a colon or a leading double slash stays part of the path.
    return new Path(null, null, text.replaceFirst("^/+", "/"));
  }
}
