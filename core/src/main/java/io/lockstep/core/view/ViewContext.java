package io.lockstep.core.view;

import io.lockstep.core.run.Environment;
import io.lockstep.core.run.Tasks;
import io.lockstep.core.storage.Storage;

/**
 * Where a view and its source lie.
 *
 * @param root the folder that readers are pointed at
 * @param ownFolder a folder for this view's stand-ins and the like, which holds no source file
 */
public record ViewContext(
    Environment environment, String sourcePath, String root, String ownFolder) {
  public Storage storage() {
    return environment.storage();
  }

  public Tasks tasks() {
    return environment.tasks();
  }

  public String pathOf(ViewFile file) {
    return (file.role() == ViewFile.Role.SOURCE ? sourcePath : ownFolder) + "/" + file.path();
  }
}
