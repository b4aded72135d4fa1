package io.lockstep.catalog;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes a catalog's secrets out of errors. Clients quote URLs, and servers quote what they refuse.
 */
final class Secrets {
  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i)(token|credential|secret|password|pwd|key)$|^header\\..*(auth|cookie)");

  /** Group 1 of each is the secret part of a value: of a URL, a header, or an ID with a secret. */
  private static final List<Pattern> IN_ANY_VALUE =
      List.of(
          Pattern.compile("//[^/@:]*:([^/@]+)@"),
          Pattern.compile("(?i)^jdbc:oracle:\\w+:[^/@]+/([^@]+)@"),
          Pattern.compile("(?i)(?:token|secret|password|pwd|key)=([^&;]+)"));

  private static final Pattern LAST_PART = Pattern.compile("^[^: ]*[: ](.+)");

  private final List<String> secrets = new ArrayList<>();

  Secrets(Map<String, String> options) {
    options.forEach(
        (key, value) -> {
          if (SECRET_KEY.matcher(key).find()) {
            secrets.add(value);
            addMatches(LAST_PART, value);
          }
          IN_ANY_VALUE.forEach(pattern -> addMatches(pattern, value));
        });
    secrets.sort(Comparator.comparingInt(String::length).reversed());
  }

  /** The failure's message, followed by its root cause if that says something more. */
  String describe(Throwable failure) {
    String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    Throwable root = Throwables.getRootCause(failure);
    boolean saysMore = !message.contains(Objects.toString(root.getMessage(), root.toString()));
    return hideIn(saysMore ? message + " (" + root + ")" : message);
  }

  /** A copy of the failure and its causes, with their stack traces and without secrets. */
  Throwable hideIn(Throwable failure) {
    Throwable copy = null;
    for (Throwable original : Lists.reverse(Throwables.getCausalChain(failure))) {
      copy = new Cause(hideIn(original.toString()), copy);
      copy.setStackTrace(original.getStackTrace());
    }
    return Objects.requireNonNull(copy);
  }

  private String hideIn(String text) {
    String hidden = text;
    for (String secret : secrets) {
      hidden = hidden.replace(secret, "***");
    }
    return hidden;
  }

  private void addMatches(Pattern pattern, String value) {
    pattern.matcher(value).results().forEach(match -> secrets.add(match.group(1)));
  }

  private static final class Cause extends Exception {
    private static final long serialVersionUID = 1L;

    Cause(String message, @Nullable Throwable cause) {
      super(message, cause);
    }
  }
}
