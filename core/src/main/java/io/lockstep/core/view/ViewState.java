package io.lockstep.core.view;

import com.fasterxml.jackson.databind.JsonNode;
import io.lockstep.core.Json;
import io.lockstep.core.LockstepException;
import io.lockstep.core.config.Settings;
import io.lockstep.core.parquet.Quirk;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.storage.Storages;
import java.io.IOException;
import java.util.Map;
import java.util.Set;

/**
 * What Lockstep stores inside each commit of a view. With it, a sync needs no other memory.
 *
 * @param format the version of everything that Lockstep stores
 * @param source the source's base path, to notice a table that was copied or moved
 * @param commit the source's name for the newest commit that the view holds
 * @param timeMillis that commit's time, kept rising from version to version
 * @param cursor the source's own record of what is published
 * @param settings the remembered settings
 */
public record ViewState(
    int format,
    String source,
    String commit,
    long timeMillis,
    String cursor,
    Map<String, String> settings,
    TableModel model,
    StandIns standIns,
    History history) {
  public static final int FORMAT = 1;

  /** The table property in which XTable keeps its own state, and by which its views are known. */
  public static final String XTABLE_CURSOR = "XTABLE_METADATA";

  public static ViewState parse(JsonNode json) throws IOException {
    int format = json.path("format").asInt();
    if (format != FORMAT) {
      throw new LockstepException(
          "The view was written in Lockstep's format %d, and this release knows only %d. Upgrade Lockstep."
              .formatted(format, FORMAT));
    }
    return Json.MAPPER.treeToValue(json, ViewState.class);
  }

  /**
   * Whether it was written for the source at that path, and not for one that was copied or moved.
   */
  public boolean isOf(ViewContext context) {
    return Storages.published(source).equals(Storages.published(context.sourcePath()));
  }

  /** The settings that the view was last written under. */
  public Settings rememberedSettings() {
    return Settings.parse(Map.of()).over(settings);
  }

  public ViewState with(String newCursor, History newHistory) {
    return new ViewState(
        format, source, commit, timeMillis, newCursor, settings, model, standIns, newHistory);
  }

  /**
   * The stand-ins in the newest version.
   *
   * @param bytes by reason: a quirk's name in lower case, or {@link #AMENDED}
   * @param overBudget quirks of files that are in place although some readers fail on them
   */
  public record StandIns(Map<String, Long> bytes, Set<Quirk> overBudget) {
    public static final String AMENDED = "log";
    public static final StandIns NONE = new StandIns(Map.of(), Set.of());

    /** The bytes that stand in for whole files, which is what the budget limits. */
    public long copyBytes() {
      return bytes.entrySet().stream()
          .filter(e -> !e.getKey().equals(AMENDED))
          .mapToLong(Map.Entry::getValue)
          .sum();
    }
  }
}
