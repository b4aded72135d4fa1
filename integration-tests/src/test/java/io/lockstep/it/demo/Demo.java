package io.lockstep.it.demo;

import io.lockstep.it.HudiTable;
import io.lockstep.it.Project;
import io.lockstep.it.Rows;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Writes a Hudi table with the options in {@code conf/}, and reads it in all three formats. */
public final class Demo {
  private static final String TRIPS = "SELECT * FROM VALUES %s AS trips(id, city, fare, ts)";

  private Demo() {}

  public static void main(String[] arguments) throws IOException {
    Path folder =
        arguments.length == 0
            ? Files.createTempDirectory("lockstep-demo").resolve("trips")
            : Path.of(arguments[0]).toAbsolutePath();
    if (Files.exists(folder)) {
      System.err.println("Cannot write the demo to " + folder + ": it exists. Name a new folder.");
      System.exit(2);
    }
    System.exit(run(folder, System.out) ? 0 : 1);
  }

  /** Whether the three readers agree. */
  static boolean run(Path folder, PrintStream out) {
    HudiTable table =
        HudiTable.at(folder).options(Project.properties("conf/datasource.properties"));
    out.println("Commit 1: insert four trips");
    table.write(
        "insert",
        TRIPS.formatted(
            "(1, 'Oslo', 12.5, 1), (2, 'Oslo', 30.0, 1), (3, 'Lima', 8.0, 1), (4, 'Pune', 5.5, 1)"));
    out.println("Commit 2: correct the fare of trip 1, and add trip 5");
    table.upsert(TRIPS.formatted("(1, 'Oslo', 14.0, 2), (5, 'Lima', 19.0, 2)"));
    out.println("Commit 3: delete trip 2");
    table.write("delete", TRIPS.formatted("(2, 'Oslo', 30.0, 3)"));

    List<String> hudi = show("Hudi", table.hudi(), out);
    List<String> iceberg = show("Iceberg", table.iceberg(), out);
    List<String> delta = show("Delta", table.delta(), out);
    boolean agree = hudi.equals(iceberg) && hudi.equals(delta);
    out.printf(
        "%n%s The table is in %s%n",
        agree ? "The same rows, from the same Parquet files." : "The rows differ.", folder);
    return agree;
  }

  private static List<String> show(String format, Dataset<Row> rows, PrintStream out) {
    Dataset<Row> trips = rows.select("id", "city", "fare").orderBy("id");
    out.printf("%nRead as %s%n%s", format, trips.showString(20, 0, false));
    return Rows.of(trips);
  }
}
