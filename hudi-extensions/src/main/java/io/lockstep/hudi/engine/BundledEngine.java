package io.lockstep.hudi.engine;

import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.run.Executors;
import io.lockstep.core.run.RemoteTasks;
import io.lockstep.core.sync.ReleasedException;
import io.lockstep.core.sync.TableSync;
import io.lockstep.hudi.host.Engine;
import io.lockstep.hudi.source.FieldIds;
import io.lockstep.hudi.source.HudiTables;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The hooks' way into the private side of the bundle. They load it by name. */
public final class BundledEngine implements Engine {
  private static final Logger LOG = LoggerFactory.getLogger(BundledEngine.class);

  @Override
  public Optional<String> admit(
      String basePath, Map<String, String> properties, Configuration hadoop, int hudiMajor) {
    boolean writerSupport = Settings.parse(properties).get(Setting.WRITER_SUPPORT);
    try {
      open(basePath, properties, hadoop, hudiMajor, Executors.NONE).refuseIfReleased();
      return writerSupport
          ? Optional.of(HudiTables.fieldIds(basePath, properties, hadoop))
          : Optional.empty();
    } catch (ConfigException | ReleasedException e) {
      throw e;
    } catch (RuntimeException e) {
      // The pipeline comes first. If the fault lasts, the sync after the commit reports it.
      LOG.warn("Cannot read the views of {}. The write goes on as plain Hudi's.", basePath, e);
      return Optional.empty();
    }
  }

  @Override
  public Outcome sync(
      String basePath,
      Map<String, String> properties,
      Configuration hadoop,
      int hudiMajor,
      @Nullable Cluster cluster) {
    Executors executors = cluster == null ? Executors.NONE : new ClusterExecutors(cluster);
    return new ReportOutcome(open(basePath, properties, hadoop, hudiMajor, executors).sync());
  }

  @Override
  public byte[] runTask(byte[] task, Configuration hadoop) throws IOException {
    return RemoteTasks.run(task, hadoop);
  }

  @Override
  public Map<List<String>, Integer> assignFieldIds(String registry, String avroSchemaJson) {
    return FieldIds.assign(registry, avroSchemaJson);
  }

  private static TableSync open(
      String basePath,
      Map<String, String> properties,
      Configuration hadoop,
      int hudiMajor,
      Executors executors) {
    Map<String, String> withHost = new HashMap<>(properties);
    if (hudiMajor != NO_WRITER) {
      withHost.put(HudiTables.HOST_VERSION, Integer.toString(hudiMajor));
    }
    return HudiTables.open(basePath, withHost, hadoop, executors);
  }

  private record ClusterExecutors(Cluster cluster) implements Executors {
    @Override
    public boolean areRemote() {
      return cluster.isRemote();
    }

    @Override
    public List<byte[]> run(List<byte[]> tasks) throws IOException {
      return cluster.run(tasks);
    }
  }
}
