package io.lockstep.core.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @Test
  void valuesAreReadAsPeopleTypeThem() {
    Settings settings =
        Settings.parse(
            Map.of(
                " Hoodie.Lockstep.Formats.To.Sync", " iceberg, Delta,\r",
                "hoodie.lockstep.standin.budget", "1 gb",
                "hoodie.lockstep.on.failure", "Fail ",
                "hoodie.table.name", "not ours"));

    assertThat(settings.get(Setting.FORMATS)).containsExactly("ICEBERG", "DELTA");
    assertThat(settings.get(Setting.STAND_IN_BUDGET)).isEqualTo(1L << 30);
    assertThat(settings.get(Setting.ON_FAILURE)).isEqualTo(Setting.OnFailure.FAIL);
    assertThat(settings.get(Setting.RETENTION_HOURS)).isEqualTo(168);
  }

  @Test
  void olderSpellingsCountUnlessOursIsSet() {
    Settings settings =
        Settings.parse(
            Map.of(
                "hoodie.xtable.formats.to.sync", "DELTA",
                "hoodie.lockstep.formats.to.sync", "ICEBERG",
                "hoodie.onetable.target.metadata.retention.hr", "24"));

    assertThat(settings.get(Setting.FORMATS)).containsExactly("ICEBERG");
    assertThat(settings.get(Setting.RETENTION_HOURS)).isEqualTo(24);
  }

  @Test
  void olderSpellingsMustAgree() {
    Map<String, String> properties =
        Map.of(
            "hoodie.xtable.formats.to.sync", "DELTA", "hoodie.onetable.formats.to.sync", "ICEBERG");

    assertThatThrownBy(() -> Settings.parse(properties))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("disagree");
  }

  @ParameterizedTest
  @CsvSource({
    "format.to.sync, DELTA, Did you mean 'hoodie.lockstep.formats.to.sync'?",
    "formats.to.sync, ',', at least one format",
    "target.metadata.retention.hr, -1, 0 or more",
    "target.metadata.retention.hr, 7d, a whole number",
    "columns.lowercase, yes, true or false",
    "iceberg.format.version, 1, 2 or 3",
    "standin.budget, lots, a size"
  })
  void aMistakeIsNamedWithItsCure(String name, String value, String message) {
    assertThatThrownBy(() -> Settings.parse(Map.of(Setting.PREFIX + name, value)))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aViewRemembersWhatShapesItUntilThatIsSetAgain() {
    Map<String, String> remembered =
        Settings.parse(
                Map.of(Setting.LOWERCASE_COLUMNS.key(), "true", Setting.ON_FAILURE.key(), "fail"))
            .toRemember();

    assertThat(remembered).containsOnlyKeys("columns.lowercase");
    assertThat(Settings.parse(Map.of()).over(remembered).get(Setting.LOWERCASE_COLUMNS)).isTrue();
    assertThat(
            Settings.parse(Map.of(Setting.LOWERCASE_COLUMNS.key(), "false"))
                .over(remembered)
                .toRemember())
        .isEmpty();
  }
}
