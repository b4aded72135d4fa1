package io.lockstep.it.views;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Spark;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.SparkSession;

/** A Hudi table under a name in a session of its own, in which its schema may be changed. */
final class AlterableTable implements AutoCloseable {
  private static final AtomicInteger TABLES = new AtomicInteger();

  private final HudiTable table;
  private final SparkSession session = Spark.newWriter();
  private final String name = "alterable_" + TABLES.incrementAndGet();

  AlterableTable(HudiTable table) {
    this.table = table;
    session.conf().set("hoodie.schema.on.read.enable", "true");
    session.conf().set("hoodie.datasource.write.schema.allow.auto.evolution.column.drop", "true");
    session.conf().set("hoodie.metadata.enable", "false");
    session.conf().set("hoodie.embed.timeline.server", "false");
    session.sql("CREATE TABLE " + name + " USING hudi LOCATION '" + table.basePath() + "'");
  }

  /** Makes each change in a commit of its own, then syncs. */
  void alter(String... changes) {
    for (String change : changes) {
      session.sql("ALTER TABLE " + name + " " + change);
    }
    table.sync();
  }

  @Override
  public void close() {
    session.sql("DROP TABLE " + name);
  }
}
