package io.lockstep.catalog;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lockstep.core.LockstepException;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchLockException;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;

/** The exclusive table lock that Iceberg's own Hive catalog takes. It is held for two calls. */
record HiveLock(long id) {
  static final String AGENT = "lockstep";

  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);
  private static final long POLL_MILLIS = 100;

  /**
   * Waits for the lock.
   *
   * @param lockKey the setting that turns locking off, for errors
   */
  static HiveLock acquire(IMetaStoreClient client, TableName name, String lockKey)
      throws TException {
    LockResponse response = request(client, name, lockKey);
    HiveLock lock = new HiveLock(response.getLockid());
    try {
      if (response.getState() == LockState.WAITING) {
        releaseAbandoned(client, name);
      }
      Stopwatch waited = Stopwatch.createStarted();
      while (response.getState() == LockState.WAITING && waited.elapsed().compareTo(PATIENCE) < 0) {
        Uninterruptibles.sleepUninterruptibly(POLL_MILLIS, MILLISECONDS);
        response = client.checkLock(lock.id());
      }
    } finally {
      if (response.getState() != LockState.ACQUIRED) {
        lock.release(client);
      }
    }
    if (response.getState() != LockState.ACQUIRED) {
      throw new TException(
          "another client holds the metastore's lock on the table; see SHOW LOCKS");
    }
    return lock;
  }

  /** Returns whether the lock was still held. */
  boolean release(IMetaStoreClient client) throws TException {
    try {
      client.unlock(id);
      return true;
    } catch (NoSuchLockException e) {
      return false;
    }
  }

  private static LockResponse request(IMetaStoreClient client, TableName name, String lockKey)
      throws TException {
    LockComponent table = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, name.database());
    table.setTablename(name.table());
    LockRequest request = new LockRequest(List.of(table), System.getProperty("user.name"), AGENT);
    request.setAgentInfo(AGENT);
    try {
      return client.lock(request);
    } catch (TTransportException e) {
      throw e;
    } catch (TException e) {
      throw new LockstepException(
          "the metastore refused a lock. If it has no transaction tables, set %s=false."
              .formatted(lockKey),
          e);
    }
  }

  /** A writer that was killed leaves its lock behind, and most metastores never expire one. */
  private static void releaseAbandoned(IMetaStoreClient client, TableName name) throws TException {
    ShowLocksRequest request = new ShowLocksRequest();
    request.setDbname(name.database());
    request.setTablename(name.table());
    List<ShowLocksResponseElement> locks = client.showLocks(request).getLocks();
    // Our own request is among them, so this is the time on the metastore's clock.
    long now = locks.stream().mapToLong(ShowLocksResponseElement::getLastheartbeat).max().orElse(0);
    for (ShowLocksResponseElement lock : locks) {
      if (AGENT.equals(lock.getAgentInfo())
          && now - lock.getLastheartbeat() > ABANDONED_AFTER.toMillis()) {
        new HiveLock(lock.getLockid()).release(client);
      }
    }
  }
}
