package io.lockstep.it.benchmark;

import io.lockstep.it.benchmark.Result.Sample;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** A scenario's results as a Markdown table, each figure with its ratio to the work's first row. */
final class Report {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("Mean ms", result -> result.of(Sample::millis).getAverage()),
          new Column("Worst ms", result -> result.of(Sample::millis).getMax()),
          new Column("Requests", result -> result.of(Sample::requests).getAverage()),
          new Column("Most requests", result -> result.of(Sample::requests).getMax()),
          new Column("KB written", result -> result.of(Sample::bytesWritten).getAverage() / 1e3),
          new Column("Peak heap MB", result -> result.of(Sample::heapBytes).getMax() / 1e6));
  private static final Column ROUND_TRIPS =
      new Column("Round trips", result -> result.of(Sample::roundTrips).getAverage());

  private Report() {}

  /** Round trips mean something only if requests were delayed. */
  static String of(List<Result> results, boolean delayed) {
    List<Column> columns = new ArrayList<>(COLUMNS);
    if (delayed) {
      columns.add(ROUND_TRIPS);
    }
    StringBuilder table = new StringBuilder("| Work | Who | Runs |");
    columns.forEach(column -> table.append(' ').append(column.title).append(" |"));
    table.append("\n|---|---|---|").append("---|".repeat(columns.size())).append('\n');
    Map<String, List<Result>> byWork =
        results.stream()
            .collect(Collectors.groupingBy(Result::work, LinkedHashMap::new, Collectors.toList()));
    for (List<Result> group : byWork.values()) {
      for (Result result : group) {
        table.append("| %s | %s | %d |".formatted(result.work(), result.party(), runs(result)));
        for (Column column : columns) {
          table.append(' ').append(cell(column, result, group.get(0))).append(" |");
        }
        table.append('\n');
      }
    }
    return table.toString();
  }

  private static int runs(Result result) {
    return result.samples().size();
  }

  private static String cell(Column column, Result result, Result first) {
    double value = column.figure.applyAsDouble(result);
    double reference = column.figure.applyAsDouble(first);
    if (value == 0 || runs(result) == 0) {
      return "";
    }
    boolean hasRatio = !result.equals(first) && reference > 0;
    return rounded(value) + (hasRatio ? " (" + rounded(value / reference) + "x)" : "");
  }

  private static String rounded(double value) {
    return value >= 100
        ? Long.toString(Math.round(value))
        : new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  private record Column(String title, ToDoubleFunction<Result> figure) {}
}
