package io.lockstep.core.sync;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import io.lockstep.core.LockstepException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What went wrong with one part of a sync.
 *
 * @param subject a format, "catalog NAME", or the table
 */
public record Failure(String subject, Throwable cause) {
  public static String describeAll(List<Failure> failures) {
    return failures.stream().map(Failure::describe).collect(Collectors.joining(" "));
  }

  /** One line for a person. A refusal speaks for itself; anything else names its type and root. */
  public String describe() {
    if (cause instanceof LockstepException) {
      return subject + ": " + cause.getMessage();
    }
    List<Throwable> chain = Throwables.getCausalChain(cause);
    return subject
        + ": "
        + cause
        + (chain.size() > 1 ? ", caused by " + Iterables.getLast(chain) : "");
  }
}
