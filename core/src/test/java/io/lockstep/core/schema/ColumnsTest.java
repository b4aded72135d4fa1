package io.lockstep.core.schema;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.core.Json;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;

class ColumnsTest {
  private static final Type INT = Types.IntegerType.get();
  private static final Type STRING = Types.StringType.get();
  private static final Columns START =
      Columns.NONE.evolve(identified(optional(0, "id", INT), optional(1, "town", STRING)));

  @Test
  void addingAndDroppingLeavePublishedFilesAlone() {
    Columns next = START.evolve(identified(optional(7, "extra", STRING), optional(0, "id", INT)));

    assertThat(ids(next)).isEqualTo(Map.of("extra", 3, "id", 1));
    assertThat(next.era()).isEqualTo(START.era());
  }

  @Test
  void aRenamedColumnKeepsItsIdAndBothNames() {
    Columns next = START.evolve(identified(optional(0, "id", INT), optional(1, "city", STRING)));

    assertThat(next.namesIn(Columns.ROOT)).isEqualTo(Map.of("id", 1, "town", 2, "city", 2));
    assertThat(next.era()).isGreaterThan(START.era());
    assertThat(next.identifies(List.of(new FileName("town", 2, null, List.of())))).isTrue();
    assertThat(next.reusesNamesOf(START)).isFalse();
  }

  @Test
  void aNameThatComesBackIsAnotherColumn() {
    Columns next =
        START
            .evolve(identified(optional(0, "id", INT)))
            .evolve(identified(optional(0, "id", INT), optional(5, "town", STRING)));

    assertThat(ids(next)).isEqualTo(Map.of("id", 1, "town", 3));
    assertThat(next.era()).isGreaterThan(START.era());
    assertThat(next.reusesNamesOf(START)).isTrue();
    assertThat(next.identifies(List.of(new FileName("town", null, null, List.of()))))
        .as("an old file, by name")
        .isFalse();
    assertThat(next.identifies(List.of(new FileName("town", null, 2, List.of()))))
        .as("an old file, by ID")
        .isTrue();
  }

  @Test
  void namesThatDifferOnlyInCaseHaveOneId() {
    Columns next = START.evolve(identified(optional(0, "id", INT), optional(5, "Town", STRING)));
    List<FileName> oldFile = List.of(new FileName("TOWN", null, null, List.of()));

    assertThat(next.admit(oldFile).namesIn(Columns.ROOT))
        .isEqualTo(Map.of("id", 1, "town", 3, "Town", 3, "TOWN", 3));
    assertThat(next.admit(oldFile).identifies(oldFile)).isFalse();
    assertThat(next.reusesNamesOf(START)).isTrue();
  }

  @Test
  void onlyAWiderTypeKeepsItsId() {
    assertThat(ids(START.evolve(identified(optional(0, "id", Types.LongType.get())))))
        .isEqualTo(Map.of("id", 1));
    assertThat(ids(START.evolve(identified(optional(0, "id", STRING))))).isEqualTo(Map.of("id", 3));
  }

  @Test
  void aColumnDroppedBeforeTheFirstSyncIsMappedToAnIdOfItsOwn() {
    List<FileName> file = List.of(new FileName("gone", null, null, List.of()));

    Columns next = START.admit(file);

    assertThat(next.namesIn(Columns.ROOT)).containsEntry("gone", 3);
    assertThat(next.identifies(file)).isTrue();
    assertThat(ids(next.evolve(identified(optional(9, "fresh", INT)))))
        .isEqualTo(Map.of("fresh", 4));
  }

  @Test
  void columnsSurviveStorage() {
    assertThat(Json.read(Json.write(START), Columns.class)).isEqualTo(START);
  }

  @Test
  void namesThatWouldCollideInLowerCaseAreRefused() {
    TableModel model =
        TableModel.of(
            Columns.NONE.evolve(identified(optional(0, "Id", INT), optional(1, "ID", INT))));
    Settings lowerCase = Settings.parse(Map.of(Setting.LOWERCASE_COLUMNS.key(), "true"));

    assertThatThrownBy(() -> model.presented(lowerCase)).hasMessageContainingAll("`Id`", "`ID`");
  }

  private static SourceSchema identified(NestedField... columns) {
    return new SourceSchema(new Schema(columns), true, Set.of(), Set.of());
  }

  private static Map<String, Integer> ids(Columns columns) {
    return TypeUtil.indexByName(columns.schema().asStruct());
  }
}
