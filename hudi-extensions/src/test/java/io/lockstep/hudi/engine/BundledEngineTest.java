package io.lockstep.hudi.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.testing.Manual;
import io.lockstep.testing.SyntheticTable;
import io.lockstep.testing.TableShape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundledEngineTest {
  @Test
  void theGaugesAreThoseOfTheManual(@TempDir Path base) throws IOException {
    SyntheticTable.create(base, TableShape.SMALL).insert(4);
    Map<String, String> settings = Map.of("hoodie.lockstep.formats.to.sync", "delta");

    Map<String, Long> gauges =
        new BundledEngine().sync(base.toString(), settings, new Configuration(), 1, null).gauges();

    assertThat(gauges).containsEntry("delta.filesAdded", 4L).containsEntry("failures", 0L);
    assertThat(gauges.keySet())
        .map(name -> name.replace("delta.", "FORMAT."))
        .containsExactlyInAnyOrderElementsOf(Manual.page("docs/writers.md").spans("Gauge", 0));
  }
}
