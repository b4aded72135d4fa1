package io.lockstep.core.sync;

import com.google.common.base.Throwables;
import io.lockstep.core.LockstepException;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.security.AccessControlException;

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
    Throwable root = Throwables.getRootCause(cause);
    String text = cause + (cause.toString().contains(root.toString()) ? "" : ", caused by " + root);
    boolean denied =
        chain.stream()
            .anyMatch(
                one ->
                    one instanceof AccessDeniedException || one instanceof AccessControlException);
    return subject
        + ": "
        + (denied ? "Access was denied. Check the credentials and their permissions. " : "")
        + text;
  }
}
