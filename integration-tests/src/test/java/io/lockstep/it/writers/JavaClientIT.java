package io.lockstep.it.writers;

import io.lockstep.it.Host;
import io.lockstep.it.HudiTable;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A writer with no Spark on its class path. */
class JavaClientIT {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "hoodie.client.init.callback.classes=io.lockstep.hudi.LockstepInitCallback"
            + " hoodie.lockstep.writer.support=true",
        "hoodie.write.commit.callback.on=true"
            + " hoodie.write.commit.callback.class=io.lockstep.hudi.LockstepCommitCallback"
      })
  void eachCommitIsPublished(String settings, @TempDir Path folder) {
    String[] hook = settings.split(" ");
    Host.JAVA_CLIENT
        .run(
            JavaClientWriter.class.getName(),
            folder.toString(),
            hook[0],
            hook[1],
            "hoodie.metadata.enable=false",
            "hoodie.lockstep.on.failure=fail")
        .assertSucceeded();

    HudiTable table = HudiTable.at(folder);
    Views.assertRows(table, List.of("{city=\"Lima\", id=2}", "{city=\"Pune\", id=1}"));
    Views.assertPublished(table, 2);
  }
}
