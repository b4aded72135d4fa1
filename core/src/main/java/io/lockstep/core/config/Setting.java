package io.lockstep.core.config;

import java.util.List;
import java.util.function.Function;

/**
 * One key under {@code hoodie.lockstep.}.
 *
 * @param name the key without its prefix
 * @param remembered whether a view keeps the value, for later syncs that do not set it. What shapes
 *     a view is remembered, so that a sync from the command line does not undo a writer's choice.
 */
public record Setting<T>(
    String name, String defaultText, boolean remembered, Function<String, T> parser) {
  public static final String PREFIX = "hoodie.lockstep.";

  public static final Setting<List<String>> FORMATS =
      new Setting<>("formats.to.sync", "ICEBERG,DELTA", false, Values::formats);
  public static final Setting<Integer> RETENTION_HOURS =
      new Setting<>("target.metadata.retention.hr", "168", true, Values::count);
  public static final Setting<Integer> RETENTION_COMMITS =
      new Setting<>("target.metadata.retention.commits", "0", true, Values::count);
  public static final Setting<Integer> GRACE_MINUTES =
      new Setting<>("reader.grace.minutes", "60", true, Values::count);
  public static final Setting<OnFailure> ON_FAILURE =
      new Setting<>("on.failure", "continue", false, Values.choice(OnFailure.class));
  public static final Setting<Integer> TIMEOUT_SECONDS =
      new Setting<>("timeout.seconds", "300", false, Values::positive);
  public static final Setting<String> VIEWS_PATH =
      new Setting<>("views.path", "", false, Function.identity());
  public static final Setting<Boolean> HIDE_META_COLUMNS =
      new Setting<>("columns.hide.meta", "false", true, Values::flag);
  public static final Setting<Boolean> LOWERCASE_COLUMNS =
      new Setting<>("columns.lowercase", "false", true, Values::flag);
  public static final Setting<List<String>> READ_OPTIMIZED =
      new Setting<>("read.optimized.formats", "none", true, Values::formatsOrNone);
  public static final Setting<Long> STAND_IN_BUDGET =
      new Setting<>("standin.budget", "10GiB", true, Values::bytes);
  public static final Setting<Integer> ICEBERG_VERSION =
      new Setting<>("iceberg.format.version", "2", true, Values::icebergVersion);
  public static final Setting<Checkpoints> DELTA_CHECKPOINTS =
      new Setting<>("delta.checkpoints", "auto", true, Values.choice(Checkpoints.class));
  public static final Setting<Boolean> WRITER_SUPPORT =
      new Setting<>("writer.support", "false", false, Values::flag);
  public static final Setting<UseExecutors> EXECUTORS =
      new Setting<>("spark.executors", "auto", false, Values.choice(UseExecutors.class));
  public static final Setting<List<String>> TARGET_CLASSES =
      new Setting<>("target.classes", "", false, Values::list);
  public static final Setting<List<String>> CATALOGS =
      new Setting<>("catalogs", "none", true, Values::listOrNone);

  public static final List<Setting<?>> ALL =
      List.of(
          FORMATS,
          RETENTION_HOURS,
          RETENTION_COMMITS,
          GRACE_MINUTES,
          ON_FAILURE,
          TIMEOUT_SECONDS,
          VIEWS_PATH,
          HIDE_META_COLUMNS,
          LOWERCASE_COLUMNS,
          READ_OPTIMIZED,
          STAND_IN_BUDGET,
          ICEBERG_VERSION,
          DELTA_CHECKPOINTS,
          WRITER_SUPPORT,
          EXECUTORS,
          TARGET_CLASSES,
          CATALOGS);

  public String key() {
    return PREFIX + name;
  }

  T parse(String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new ConfigException(
          "Cannot use '%s' for %s: %s.".formatted(text, key(), e.getMessage()));
    }
  }

  /** What a failed sync does to the writer's job. */
  public enum OnFailure {
    CONTINUE,
    FAIL
  }

  /** The kind of checkpoint in a Delta view. */
  public enum Checkpoints {
    AUTO,
    CLASSIC,
    V2
  }

  /** When work goes to the writer's Spark executors. */
  public enum UseExecutors {
    AUTO,
    ALWAYS,
    NEVER
  }
}
