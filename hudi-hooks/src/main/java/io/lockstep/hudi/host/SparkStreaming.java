package io.lockstep.hudi.host;

import java.util.UUID;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.StreamExecution;
import org.apache.spark.sql.execution.streaming.TERMINATED$;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The structured streaming query, if any, whose batch this thread is writing. */
final class SparkStreaming {
  private static final Logger LOG = LoggerFactory.getLogger(SparkStreaming.class);

  private SparkStreaming() {}

  static boolean isRunningBatch() {
    return queryId() != null;
  }

  /**
   * Lets the batch finish and reach Spark's checkpoint, then ends the query so that {@code
   * awaitTermination} throws the failure. The public {@code stop} will not do: it interrupts the
   * batch, and ends the query as a success.
   */
  static void failAfterBatch(Throwable failure) {
    try {
      StreamExecution query =
          SparkSession.active().sharedState().activeStreamingQueries().get(queryId());
      if (query == null) {
        return;
      }
      query.streamDeathCause_$eq(asQueryFailure(query, failure));
      query.state().set(TERMINATED$.MODULE$);
    } catch (RuntimeException | LinkageError e) {
      LOG.error("Cannot stop a streaming query on this version of Spark, so it goes on.", e);
    }
  }

  private static StreamingQueryException asQueryFailure(StreamExecution query, Throwable failure) {
    scala.collection.immutable.Map<String, String> parameters =
        new scala.collection.immutable.Map.Map3<>(
            "id", query.id().toString(),
            "runId", query.runId().toString(),
            "message", String.valueOf(failure.getMessage()));
    return new StreamingQueryException(
        query.toString(), failure, "", "", "STREAM_FAILED", parameters);
  }

  private static @Nullable UUID queryId() {
    SparkContext spark = SparkCluster.activeContext();
    String id = spark == null ? null : spark.getLocalProperty("sql.streaming.queryId");
    return id == null ? null : UUID.fromString(id);
  }
}
