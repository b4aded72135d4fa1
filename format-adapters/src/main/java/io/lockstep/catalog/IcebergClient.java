package io.lockstep.catalog;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import io.lockstep.core.LockstepException;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Any Iceberg {@link Catalog}. That interface cannot move a pointer with a check of its old value,
 * so an entry is registered once and then gets each version's changes as a commit, which shares the
 * view's manifests.
 */
final class IcebergClient implements CatalogClient {
  private static final Logger LOG = LoggerFactory.getLogger(IcebergClient.class);
  private static final Pattern METADATA_FILE = Pattern.compile("(?:\\w+:)?/.*?\\.metadata\\.json");

  /** An entry that is further behind is registered anew. */
  private static final int MOST_STEPS = 200;

  private final Catalog catalog;
  private final Closeable resources;
  private final boolean overwrites;

  private IcebergClient(Catalog catalog, Closeable resources, CatalogConfig config) {
    this.catalog = catalog;
    this.resources = resources;
    this.overwrites = config.flag("overwrite", false);
  }

  static CatalogClient rest(CatalogConfig config, Configuration hadoop) {
    Map<String, String> options = config.clientOptions();
    options.putIfAbsent("rest.client.connection-timeout-ms", "20000");
    options.putIfAbsent("rest.client.socket-timeout-ms", "60000");
    options.putIfAbsent("rest.client.max-retries", "2");
    options.putIfAbsent("rest-metrics-reporting-enabled", "false");
    // The file access is given here, since a server's configuration overrides any io-impl option.
    RESTSessionCatalog rest =
        new RESTSessionCatalog(
            merged ->
                HTTPClient.builder(merged)
                    .uri(merged.get(CatalogProperties.URI))
                    .withHeaders(RESTUtil.configHeaders(merged))
                    .build(),
            (session, merged) -> KeepingFileIO.over(hadoop));
    rest.initialize(config.icebergName(), options);
    return new IcebergClient(rest.asCatalog(SessionContext.createEmpty()), rest, config);
  }

  static CatalogClient custom(CatalogConfig config, Configuration hadoop) {
    String className = config.require("catalog-impl");
    if (!Connections.hasClass(className)) {
      throw new LockstepException(
          "the class %s is not on the class path. Add the jar that holds it.".formatted(className));
    }
    Map<String, String> options = config.clientOptions();
    options.put(CatalogProperties.FILE_IO_IMPL, KeepingFileIO.class.getName());
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    // Iceberg loads classes by name from this loader, and the writer's has another Iceberg or none.
    thread.setContextClassLoader(IcebergClient.class.getClassLoader());
    try {
      Catalog catalog = CatalogUtil.loadCatalog(className, config.icebergName(), options, hadoop);
      if (catalog instanceof HadoopCatalog) {
        throw new LockstepException(className + " is a HadoopCatalog, which keeps no pointers.");
      }
      return new IcebergClient(
          catalog, catalog instanceof Closeable open ? open : () -> {}, config);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  @Override
  public Optional<Entry> find(TableName name, StoredView view) {
    TableOperations table;
    try {
      table = ((HasTableOperations) catalog.loadTable(identifier(name))).operations();
    } catch (RuntimeException e) {
      if (namesLostFile(e, view)) {
        return Optional.of(new Entry(Standing.OUTDATED, () -> replace(name, view)));
      }
      if (e instanceof NoSuchTableException || e instanceof NoSuchNamespaceException) {
        return Optional.empty();
      }
      throw e;
    }
    TableMetadata read = table.current();
    return Optional.of(new Entry(view.ofMetadata(read), () -> move(name, table, read, view)));
  }

  @Override
  public void create(TableName name, StoredView view) {
    if (catalog instanceof SupportsNamespaces namespaces) {
      createNamespaceIfMissing(namespaces, name);
    }
    try {
      catalog.registerTable(identifier(name), view.metadataFile());
    } catch (RuntimeException e) {
      // The loser of a close race may get the error of the catalog's database.
      if (!(e instanceof AlreadyExistsException) && catalog.tableExists(identifier(name))) {
        throw new CommitFailedException(e, "%s was created by another writer", name);
      }
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    resources.close();
  }

  /** Makes each missing level, parents first. */
  static void createNamespaceIfMissing(SupportsNamespaces catalog, TableName name) {
    List<String> levels = levels(name);
    for (int depth = 1; depth <= levels.size(); depth++) {
      Namespace namespace = Namespace.of(levels.subList(0, depth).toArray(String[]::new));
      if (!catalog.namespaceExists(namespace)) {
        try {
          catalog.createNamespace(namespace);
        } catch (RuntimeException e) {
          if (!catalog.namespaceExists(namespace)) {
            throw e;
          }
        }
      }
    }
  }

  private void move(TableName name, TableOperations table, TableMetadata read, StoredView view) {
    if (overwrites) {
      catalog.registerTable(identifier(name), view.metadataFile(), true);
      return;
    }
    Optional<TableMetadata> head = view.metadata();
    long version = view.head().version();
    if (head.isEmpty()
        || (read.lastSequenceNumber() > head.get().lastSequenceNumber()
            && view.hasVersion(version + 1))) {
      // A later head is on its way, and may have begun to move the entry.
      return;
    }
    List<Snapshot> passed = MetadataChanges.passed(read, head.get());
    Optional<TableMetadata> caughtUp = MetadataChanges.apply(read, head.get(), version);
    if (passed.size() > MOST_STEPS || caughtUp.isEmpty()) {
      replace(name, view);
      return;
    }
    TableMetadata entry = read;
    for (Snapshot snapshot : passed) {
      table.commit(entry, MetadataChanges.step(entry, head.get(), snapshot));
      entry = table.current();
      if (entry.lastSequenceNumber() != snapshot.sequenceNumber()) {
        throw new CommitFailedException("%s was changed by another writer", name);
      }
    }
    table.commit(
        entry,
        passed.isEmpty()
            ? caughtUp.get()
            : MetadataChanges.apply(entry, head.get(), version).orElseThrow());
  }

  /** For an entry whose history the view does not continue, as when the table was made anew. */
  private void replace(TableName name, StoredView view) {
    try {
      catalog.registerTable(identifier(name), view.metadataFile(), true);
    } catch (RuntimeException e) {
      // Catalogs without overwrite refuse it in many ways, so any refusal leads to a drop, but only
      // of an entry that still has to go.
      Optional<Standing> now = find(name, view).map(Entry::standing);
      if (now.isPresent()) {
        if (!now.get().ours() || isPast(now.get(), view)) {
          throw new CommitFailedException(e, "%s was changed by another writer", name);
        }
        LOG.info("Registering {} anew: its history is not the view's", name);
        catalog.dropTable(identifier(name), false);
      }
      create(name, view);
    }
  }

  private static boolean isPast(Standing entry, StoredView view) {
    return view.head().tableId().equals(entry.tableId())
        && entry.version() >= view.head().version()
        && view.hasVersion(entry.version());
  }

  /** An entry that cannot be loaded is known as ours only by the file that the error names. */
  private static boolean namesLostFile(RuntimeException failure, StoredView view) {
    return Throwables.getCausalChain(failure).stream()
        .flatMap(cause -> METADATA_FILE.matcher(String.valueOf(cause.getMessage())).results())
        .map(MatchResult::group)
        .anyMatch(file -> view.holds(file) && !view.exists(file));
  }

  private static TableIdentifier identifier(TableName name) {
    return TableIdentifier.of(Namespace.of(levels(name).toArray(String[]::new)), name.table());
  }

  private static List<String> levels(TableName name) {
    return Splitter.on('.').splitToList(name.database());
  }
}
