package io.lockstep.hudi.source;

import com.google.common.base.Strings;
import io.lockstep.core.storage.FileInfo;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An instant of the active timeline, in its furthest state.
 *
 * @param time when it was requested, which is its name for life
 * @param file its completed file, or any other while it is pending
 * @param completionTime as the file's name has it; empty before table version 8
 */
record HudiInstant(
    String time, String action, boolean completed, String completionTime, FileInfo file) {
  private static final Pattern NAME =
      Pattern.compile("(\\d+)(?:_(\\d+))?\\.([a-z]+)(\\.requested|\\.inflight)?");
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuuMMddHHmmss");

  static Optional<HudiInstant> of(FileInfo file) {
    Matcher name = NAME.matcher(file.name());
    if (!name.matches()) {
      return Optional.empty();
    }
    boolean bare =
        name.group(3).equals("inflight"); // A commit in flight has no action in its name.
    return Optional.of(
        new HudiInstant(
            name.group(1),
            bare ? "commit" : name.group(3),
            !bare && name.group(4) == null,
            Strings.nullToEmpty(name.group(2)),
            file));
  }

  /** An overwrite, a dropped partition or a clustering, once it has completed. */
  boolean replacesGroups() {
    return action.equals("replacecommit");
  }

  long completedAtMillis(ZoneId zone) {
    if (completionTime.length() != 17) {
      return file.modifiedMillis();
    }
    try {
      long second =
          LocalDateTime.parse(completionTime.substring(0, 14), TIME)
              .atZone(zone)
              .toInstant()
              .toEpochMilli();
      return second + Integer.parseInt(completionTime.substring(14));
    } catch (DateTimeException e) {
      return file.modifiedMillis();
    }
  }
}
