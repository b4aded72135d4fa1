package io.lockstep.core.config;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Builds the error for a word that is not among the valid ones. */
public final class Spelling {
  private Spelling() {}

  /** The error for a {@code typed} word of the given kind, such as "format". */
  public static ConfigException unknown(String kind, String typed, Collection<String> valid) {
    return new ConfigException(
        "Unknown %s '%s'. Did you mean '%s'?".formatted(kind, typed, nearest(typed, valid)));
  }

  public static String nearest(String typed, Collection<String> valid) {
    String lowerCase = typed.toLowerCase(Locale.ROOT);
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    return Collections.min(
        valid,
        Comparator.comparing(word -> distance.apply(lowerCase, word.toLowerCase(Locale.ROOT))));
  }
}
