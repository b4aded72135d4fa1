package io.lockstep.core.run;

import java.io.IOException;
import java.io.Serializable;

/** Pure work on files, which can run in this process or on an executor. */
public interface Job<R extends Serializable> extends Serializable {
  R run(Environment environment) throws IOException;
}
