package io.lockstep.it.writers;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Project;
import io.lockstep.it.Spark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlIT {
  @ParameterizedTest(name = "with the sync tool too: {0}")
  @ValueSource(booleans = {false, true})
  void theExamplePublishesEachStatementOnce(boolean syncTool, @TempDir Path folder)
      throws IOException {
    SparkSession session = Spark.newWriter();
    session.conf().set("hoodie.embed.timeline.server", "false");
    session.conf().set("hoodie.metadata.enable", "false");
    session.conf().set("hoodie.lockstep.on.failure", "fail");
    if (syncTool) {
      session.conf().set("hoodie.datasource.meta.sync.enable", "true");
      session.conf().set("hoodie.meta.sync.client.tool.class", HudiTable.SYNC_TOOL);
    }
    HudiTable table = HudiTable.at(folder.resolve("trips"));
    String script =
        Files.readString(Project.file("conf/spark-sql.sql"))
            .replaceAll("(?m)^--.*", "")
            .replace("${path}", table.basePath());

    try {
      for (String statement : script.strip().split(";\\s*")) {
        session.sql(statement).collectAsList();
        if (statement.matches("(?s)(INSERT|MERGE|ALTER).*")) {
          table.assertViewsMatch();
          SparkSession.setActiveSession(session);
        }
      }
    } finally {
      session.sql("DROP TABLE IF EXISTS trips");
    }

    Views.assertRows(
        table,
        List.of(
            "{city=\"Oslo\", fare=14.0, id=1, tip=null, ts=2}",
            "{city=\"Pune\", fare=7.0, id=3, tip=null, ts=1}"));
    Views.assertPublished(table, 4);
  }
}
