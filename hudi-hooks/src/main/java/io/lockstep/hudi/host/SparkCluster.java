package io.lockstep.hudi.host;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Runs the engine's tasks on the writer's Spark executors. */
final class SparkCluster implements Engine.Cluster {
  private final JavaSparkContext spark;
  private final Configuration hadoop;

  private SparkCluster(JavaSparkContext spark, Configuration hadoop) {
    this.spark = spark;
    this.hadoop = hadoop;
  }

  /** The executors of this process's Spark context, if it has one. */
  static Engine.@Nullable Cluster active(Configuration hadoop) {
    SparkContext spark = activeContext();
    if (spark == null) {
      return null;
    }
    return Engines.withContextLoader(
        Engine.Cluster.class,
        new SparkCluster(JavaSparkContext.fromSparkContext(spark), hadoop),
        Thread.currentThread().getContextClassLoader());
  }

  static @Nullable SparkContext activeContext() {
    Option<SparkContext> active = SparkContext$.MODULE$.getActive();
    return active.isDefined() ? active.get() : null;
  }

  static @Nullable Configuration hadoop() {
    SparkContext spark = activeContext();
    return spark == null ? null : spark.hadoopConfiguration();
  }

  @Override
  public boolean isRemote() {
    return !spark.isLocal();
  }

  @Override
  public List<byte[]> run(List<byte[]> tasks) throws IOException {
    if (tasks.isEmpty()) {
      return new ArrayList<>();
    }
    Broadcast<SerializableConfiguration> shared =
        spark.broadcast(new SerializableConfiguration(hadoop));
    try {
      return spark.parallelize(tasks, tasks.size()).map(new Task(shared)).collect();
    } catch (Exception e) {
      // Spark throws its checked exception without declaring it.
      throw new IOException("Lockstep's job failed on Spark's executors: " + e.getMessage(), e);
    } finally {
      shared.destroy(false);
    }
  }

  private static final class Task implements Function<byte[], byte[]> {
    private static final long serialVersionUID = 1L;

    private final Broadcast<SerializableConfiguration> hadoop;

    Task(Broadcast<SerializableConfiguration> hadoop) {
      this.hadoop = hadoop;
    }

    @Override
    public byte[] call(byte[] task) throws IOException {
      return Engines.get().runTask(task, hadoop.value().value());
    }
  }
}
