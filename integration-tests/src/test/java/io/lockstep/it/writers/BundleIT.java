package io.lockstep.it.writers;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Project;
import io.lockstep.it.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.util.Option;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundleIT {
  @Test
  void theJarShowsOnlyTheHooksAndCarriesItsLicences() throws IOException {
    assertThat(Files.size(Project.bundle())).isLessThan(60_000_000);
    try (ZipFile jar = new ZipFile(Project.bundle().toFile())) {
      List<String> files =
          jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
      assertThat(files)
          .contains("META-INF/LICENSE", "META-INF/NOTICE", "META-INF/licenses/iceberg-core/NOTICE")
          .allMatch(file -> file.matches("(META-INF|io/lockstep/hudi)/.*"))
          .noneMatch(file -> file.matches(".*/private/org/(slf4j|apache/(hadoop|spark))/.*"));
    }
  }

  @Test
  void aPayloadFromTheWritersClassPathMergesOnThePrivateHudi(@TempDir Path folder) {
    HudiTable table =
        HudiTable.at(folder)
            .mergeOnRead()
            .orderedBy("ts")
            .option("hoodie.datasource.write.payload.class", SummingPayload.class.getName())
            .upsert("SELECT 1 id, 1 ts, 10 total")
            .upsert("SELECT 1 id, 2 ts, 5 total")
            .assertViewsMatch();

    assertThat(Rows.of(table.iceberg())).containsExactly("{id=1, total=15, ts=2}");
  }

  /** Adds each update's total to the stored one. */
  public static final class SummingPayload extends OverwriteWithLatestAvroPayload {
    private static final long serialVersionUID = 1L;

    public SummingPayload(GenericRecord record, Comparable<?> ordering) {
      super(record, ordering);
    }

    public SummingPayload(Option<GenericRecord> record) {
      super(record);
    }

    @Override
    public Option<IndexedRecord> combineAndGetUpdateValue(
        IndexedRecord stored, Schema schema, Properties properties) throws IOException {
      // A copy: Hudi's Spark reader takes the same object for an unchanged record.
      GenericRecord update =
          new GenericData.Record((GenericData.Record) getInsertValue(schema).get(), false);
      update.put("total", (int) update.get("total") + (int) ((GenericRecord) stored).get("total"));
      return Option.of(update);
    }
  }
}
