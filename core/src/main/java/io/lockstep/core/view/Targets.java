package io.lockstep.core.view;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.config.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/** Finds the targets that the settings ask for. */
public final class Targets {
  /** Scanning the class path on every commit would cost more than the commit. */
  private static final Supplier<List<Target>> INSTALLED =
      Suppliers.memoize(
          () ->
              ServiceLoader.load(Target.class, Target.class.getClassLoader()).stream()
                  .map(ServiceLoader.Provider::get)
                  .toList());

  private Targets() {}

  /**
   * The chosen targets, in the order in which they are installed: the first one's field IDs lead.
   */
  public static List<Target> chosen(Settings settings) {
    Map<String, Target> known = new LinkedHashMap<>();
    INSTALLED.get().forEach(target -> known.put(target.format(), target));
    settings.get(Setting.TARGET_CLASSES).stream()
        .map(Targets::load)
        .forEach(target -> known.put(target.format(), target));
    List<String> formats = settings.get(Setting.FORMATS);
    for (String format : Iterables.concat(formats, settings.get(Setting.READ_OPTIMIZED))) {
      if (!known.containsKey(format)) {
        throw Spelling.unknown("format", format, known.keySet());
      }
    }
    return known.values().stream().filter(target -> formats.contains(target.format())).toList();
  }

  public static boolean areAllInstalledAmong(List<Target> targets) {
    return targets.containsAll(INSTALLED.get());
  }

  private static Target load(String className) {
    try {
      return Class.forName(className, true, Target.class.getClassLoader())
          .asSubclass(Target.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
      throw new ConfigException(
          "Cannot use %s as a target: %s. It must be on the class path, implement %s and have a public constructor without arguments."
              .formatted(className, e, Target.class.getName()));
    }
  }
}
