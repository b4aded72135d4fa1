package io.lockstep.core.source;

import io.lockstep.core.run.Environment;
import java.io.IOException;

/** A table whose commits are published. */
public interface Source {
  /** The table's folder, which the paths of its files are relative to. */
  String basePath();

  /** A folder, relative to the base path, that the source's own tools never look into. */
  String privateFolder();

  /**
   * Looks at the table as it is now.
   *
   * @throws LockstepException if it is missing, or of a kind that cannot be published
   */
  SourceTable open(Environment environment) throws IOException;
}
