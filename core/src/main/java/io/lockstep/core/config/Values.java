package io.lockstep.core.config;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses settings' values. A failure's message says what is expected. */
public final class Values {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,15}) *(?:([kmgt])i?)?b?");

  private Values() {}

  /** The distinct items of a comma-separated list. */
  public static List<String> list(String text) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(text)
        .distinct()
        .toList();
  }

  public static boolean flag(String text) {
    expect(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"), "true or false");
    return Boolean.parseBoolean(text);
  }

  static List<String> formats(String text) {
    List<String> formats = list(text.toUpperCase(Locale.ROOT));
    expect(!formats.isEmpty(), "at least one format, such as ICEBERG,DELTA");
    return formats;
  }

  static List<String> listOrNone(String text) {
    return text.equalsIgnoreCase("none") ? List.of() : list(text);
  }

  static List<String> formatsOrNone(String text) {
    return listOrNone(text.toUpperCase(Locale.ROOT));
  }

  static int count(String text) {
    return between(text, 0, Integer.MAX_VALUE, "a whole number, 0 or more");
  }

  static int positive(String text) {
    return between(text, 1, Integer.MAX_VALUE, "a whole number, 1 or more");
  }

  static int icebergVersion(String text) {
    return between(text.replaceFirst("^[vV]", ""), 2, 3, "2 or 3");
  }

  static long bytes(String text) {
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    expect(size.matches(), "a size, such as 500MiB or 10GiB");
    int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
    return (long) (Long.parseLong(size.group(1)) * Math.pow(1024, power));
  }

  static <E extends Enum<E>> Function<String, E> choice(Class<E> type) {
    List<E> choices = List.of(type.getEnumConstants());
    String expected = "expected one of " + choices.toString().toLowerCase(Locale.ROOT);
    return text ->
        choices.stream()
            .filter(choice -> choice.name().equalsIgnoreCase(text))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException(expected));
  }

  private static int between(String text, int least, int most, String expected) {
    int value = requireNonNullElse(Ints.tryParse(text), -1);
    expect(value >= least && value <= most, expected);
    return value;
  }

  private static void expect(boolean holds, String expected) {
    if (!holds) {
      throw new IllegalArgumentException("expected " + expected);
    }
  }
}
