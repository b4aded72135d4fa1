package io.lockstep.core.config;

import io.lockstep.core.LockstepException;

/** A setting that cannot be used as it was written. */
public final class ConfigException extends LockstepException {
  private static final long serialVersionUID = 1L;

  public ConfigException(String message) {
    super(message);
  }
}
