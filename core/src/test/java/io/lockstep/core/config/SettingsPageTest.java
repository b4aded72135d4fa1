package io.lockstep.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.testing.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual and the code name the same settings. */
class SettingsPageTest {

  private static final Pattern KEY = Pattern.compile("hoodie\\.lockstep\\.[a-z.]*[a-z]");

  @Test
  void thePageListsEachSettingWithItsDefault() {
    List<String> rows =
        Manual.page("docs/settings.md").table("Key").stream()
            .map(row -> row.subList(0, 3).toString().replace("`", ""))
            .toList();

    assertThat(rows)
        .isEqualTo(
            Setting.ALL.stream()
                .map(
                    s -> List.of(s.key(), s.defaultText(), s.remembered() ? "kept" : "").toString())
                .toList());
  }

  @Test
  void everyKeyInTheManualExists() throws IOException {
    List<String> keys = Setting.ALL.stream().map(Setting::key).toList();
    try (Stream<Path> docs = Files.list(Manual.ROOT.resolve("docs"))) {
      for (Path page : Stream.concat(docs, Stream.of(Manual.ROOT.resolve("README.md"))).toList()) {
        Stream<String> named =
            KEY.matcher(Files.readString(page)).results().map(match -> match.group());
        assertThat(named.filter(key -> !(key + ".").startsWith(Settings.CATALOG_PREFIX)).toList())
            .as("%s", page)
            .isSubsetOf(keys);
      }
    }
  }
}
