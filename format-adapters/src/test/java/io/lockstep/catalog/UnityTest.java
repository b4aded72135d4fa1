package io.lockstep.catalog;

import static io.lockstep.catalog.StoredView.DELTA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.lockstep.core.catalog.CatalogFollower;
import io.unitycatalog.client.model.ColumnInfo;
import io.unitycatalog.client.model.ColumnTypeName;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class UnityTest extends CatalogContract<UnityMock> {
  UnityTest() {
    super("unity.properties");
  }

  @Override
  UnityMock start(Path folder) throws Exception {
    return new UnityMock();
  }

  @Override
  int requestsPerCommit(String format) {
    return 1;
  }

  @Test
  void describesTypesAndPartitions() throws Exception {
    table.iceberg().updateSchema().addColumn("local", Types.TimestampType.withoutZone()).commit();
    follower(DELTA).follow(table.head(DELTA));
    assertThat(catalog.get(name(DELTA)).getColumns())
        .extracting(
            ColumnInfo::getTypeName, ColumnInfo::getTypePrecision, ColumnInfo::getPartitionIndex)
        .containsExactly(
            tuple(ColumnTypeName.LONG, null, null),
            tuple(ColumnTypeName.STRING, null, null),
            tuple(ColumnTypeName.DECIMAL, 9, null),
            tuple(ColumnTypeName.ARRAY, null, null),
            tuple(ColumnTypeName.STRING, null, 0),
            tuple(ColumnTypeName.TIMESTAMP_NTZ, null, null));
  }

  @Test
  void keepsTheEntryWhenTheServerCannotUpdateColumns() throws Exception {
    CatalogFollower follower = follower(DELTA);
    follower.follow(table.head(DELTA));
    String id = catalog.get(name(DELTA)).getTableId();
    catalog.setHasDeltaApi(false);
    try {
      table.iceberg().updateSchema().deleteColumn("note").commit();
      follower.follow(table.head(DELTA));
    } finally {
      catalog.setHasDeltaApi(true);
    }
    assertThat(catalog.get(name(DELTA)).getTableId()).isEqualTo(id);
    assertThat(follower.position(table.head(DELTA)).versionsBehind()).isEqualTo(1);
  }

  @Test
  void leavesTheColumnsAloneWhenTold() throws Exception {
    CatalogFollower follower = follower(DELTA, Map.of("update-columns", "false"));
    follower.follow(table.head(DELTA));
    table.iceberg().updateSchema().deleteColumn("note").commit();

    follower.follow(table.head(DELTA));

    assertThat(catalog.columns(name(DELTA))).contains("note string");
  }

  @Test
  void waitsOutThrottling() throws Exception {
    catalog.throttleNext(2);
    follower(DELTA).follow(table.head(DELTA));
    assertCurrent(DELTA);
  }
}
