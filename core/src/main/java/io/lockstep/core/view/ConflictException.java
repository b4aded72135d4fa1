package io.lockstep.core.view;

import java.io.IOException;

/** Another process committed the version first, so that nothing of this attempt is visible. */
public final class ConflictException extends IOException {
  private static final long serialVersionUID = 1L;

  public ConflictException(String path) {
    super("Another process wrote " + path + " first");
  }
}
