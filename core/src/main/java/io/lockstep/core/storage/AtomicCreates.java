package io.lockstep.core.storage;

import io.lockstep.core.LockstepException;
import java.io.IOException;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Finds the atomic primitive of the store behind a file system, and refuses one that has none. */
final class AtomicCreates {
  private static final Set<String> RENAME_NEVER_REPLACES =
      Set.of("hdfs", "webhdfs", "swebhdfs", "abfs", "abfss");
  private static final String RENAME_KEY = "fs.%s.lockstep.atomic.rename";

  private AtomicCreates() {}

  /** Makes no request, except to resolve a mount table. */
  static AtomicCreate choose(FileSystem fs, Path path, Configuration hadoop) throws IOException {
    if (ConditionalCreate.isOfferedBy(fs, path)) {
      return new ConditionalCreate(fs);
    }
    FileSystem store = unwrap(fs);
    String scheme = store.getUri().getScheme();
    if (store instanceof RawLocalFileSystem || "file".equals(scheme)) {
      return (target, content) ->
          new LocalStorage(hadoop).createIfAbsent(localPath(store, target), content);
    }
    if (S3ConditionalPut.supports(store)) {
      return new S3ConditionalPut(store);
    }
    if ("gs".equals(scheme)) {
      return new GcsCreate(fs);
    }
    if (RENAME_NEVER_REPLACES.contains(scheme)
        || hadoop.getBoolean(RENAME_KEY.formatted(scheme), false)) {
      return new RenameCreate(fs);
    }
    if ("viewfs".equals(scheme)) {
      fs.mkdirs(path.getParent());
      Path mounted = new Path(fs.resolvePath(path.getParent()), path.getName());
      AtomicCreate create = choose(mounted.getFileSystem(hadoop), mounted, hadoop);
      return (target, content) -> create.createIfAbsent(mounted, content);
    }
    throw new LockstepException(
        ("Cannot commit %s: %s has no known way to create a file only if it is absent, so two"
                + " syncs could overwrite each other. %s")
            .formatted(path, store.getClass().getName(), cure(scheme)));
  }

  private static String cure(String scheme) {
    if (scheme.startsWith("s3")) {
      return ("Use hadoop-aws 3.3.2 or later: give the table's path as s3a://, or set fs.%s.impl"
              + " to org.apache.hadoop.fs.s3a.S3AFileSystem.")
          .formatted(scheme);
    }
    return ("If its rename is atomic and never replaces a file, set %s=true in the Hadoop"
            + " configuration. Otherwise point hoodie.lockstep.views.path at another store.")
        .formatted(RENAME_KEY.formatted(scheme));
  }

  private static FileSystem unwrap(FileSystem fs) {
    FileSystem inner = fs instanceof FilterFileSystem filter ? filter.getRawFileSystem() : null;
    return inner == null ? fs : unwrap(inner);
  }

  /** A subclass with a scheme of its own may map paths to other folders. */
  private static String localPath(FileSystem store, Path path) {
    return store instanceof RawLocalFileSystem local
            && local.getUri().getScheme().equals(path.toUri().getScheme())
        ? local.pathToFile(path).getAbsolutePath()
        : path.toUri().getPath();
  }
}
