package io.lockstep.iceberg;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.lockstep.core.catalog.ViewHead;
import io.lockstep.core.config.ConfigException;
import io.lockstep.core.config.Setting;
import io.lockstep.core.config.Settings;
import io.lockstep.core.schema.Columns;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.SourceTable;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.Attempt;
import io.lockstep.core.view.Draft;
import io.lockstep.core.view.Published;
import io.lockstep.core.view.Retired;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewState;
import io.lockstep.core.view.WarmHeads;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** An Iceberg view during one sync. */
final class IcebergView implements View {
  private static final WarmHeads<IcebergHead> WARM = new WarmHeads<>();

  private final ViewContext context;
  private final MetadataFolder folder;
  private final IcebergHead head;
  private final boolean cold;
  private final SnapshotFiles files;
  private final CurrentGroups groups;

  private boolean committed;

  private IcebergView(ViewContext context, MetadataFolder folder, IcebergHead head, boolean cold) {
    this.context = context;
    this.folder = folder;
    this.head = head;
    this.cold = cold;
    this.files = new SnapshotFiles(context, head);
    this.groups = new CurrentGroups(context, head);
  }

  static IcebergView open(ViewContext context) throws IOException {
    IcebergHead warm = WARM.take(context);
    MetadataFolder folder = new MetadataFolder(context);
    if (warm != null && Objects.equals(warm.file, folder.newest())) {
      return new IcebergView(context, folder, warm, false);
    }
    IcebergView view = new IcebergView(context, folder, IcebergHead.load(context, folder), true);
    try {
      view.groups.shards();
    } catch (FileNotFoundException e) {
      view.head.purged = true;
    }
    return view;
  }

  @Override
  public @Nullable ViewState state() {
    return head.state;
  }

  @Override
  public long nextVersion() {
    return head.document().lastSequenceNumber() + 1;
  }

  @Override
  public boolean isCold() {
    return cold;
  }

  @Override
  public boolean accepts(TableModel model, Settings settings) {
    ViewState state = requireNonNull(head.state);
    int wanted = settings.get(Setting.ICEBERG_VERSION);
    boolean sameNames =
        settings
            .get(Setting.LOWERCASE_COLUMNS)
            .equals(state.rememberedSettings().get(Setting.LOWERCASE_COLUMNS));
    return wanted <= head.document().formatVersion()
        && (sameNames || model.partitions().isEmpty())
        && !widens(state.model().columns(), model.columns());
  }

  /** PyIceberg cannot decode the four-byte bounds of a column that is now a long. */
  private static boolean widens(Columns before, Columns after) {
    return before.era() != after.era()
        && TypeUtil.indexById(before.schema().asStruct()).values().stream()
            .anyMatch(
                old ->
                    old.type().equals(Types.IntegerType.get())
                        && Types.LongType.get().equals(after.schema().findType(old.fieldId())));
  }

  @Override
  public boolean isStranded() {
    return head.state != null && !head.hasFilesIn(context);
  }

  @Override
  public @Nullable Columns inherited() {
    return head.state == null && head.file != null
        ? Columns.inherit(
            head.document().schema(), head.document().header().path("last-column-id").asInt())
        : null;
  }

  @Override
  public Map<String, Published> find(Collection<String> keys) throws IOException {
    return groups.find(keys);
  }

  @Override
  public Map<String, String> origins() throws IOException {
    return groups.origins();
  }

  @Override
  public Draft draft(Draft.Plan plan) throws IOException {
    TableDocument old = head.document();
    ViewState state = head.state;
    int wanted = plan.settings().get(Setting.ICEBERG_VERSION);
    if (state != null && wanted < state.rememberedSettings().get(Setting.ICEBERG_VERSION)) {
      throw new ConfigException(
          "An Iceberg table cannot go back to format version %d. Set %s=3, or delete %s to begin a new view."
              .formatted(wanted, Setting.ICEBERG_VERSION.key(), folder.path()));
    }
    boolean sameShape =
        state != null
            && state.model().equals(plan.model())
            && plan.settings().shapeLike(state.settings());
    ObjectNode header =
        sameShape
            ? old.header().deepCopy()
            : Headers.shaped(old.header(), plan.model(), plan.settings());

    if (head.isFromElsewhere(context)) {
      // Or else a copy would pass for its original, and take over that one's catalog entries.
      header.put("table-uuid", UUID.randomUUID().toString());
    }
    return new IcebergDraft(
        this,
        groups,
        context,
        plan,
        isStranded()
            ? new TableDocument(header, List.of(), List.of(), Map.of())
            : new TableDocument(header, old.main(), old.pinned(), old.tags()));
  }

  @Override
  public void note(ViewState state) {
    head.state = state;
  }

  @Override
  public void amend(ViewState state, Set<String> savepoints) throws IOException {
    TableDocument old = head.document();
    if (head.snapshots.retain(old, state.history(), savepoints).listsTheSameAs(head.snapshots)) {
      note(state);
    } else {
      commit(
          new TableDocument(old.header().deepCopy(), old.main(), old.pinned(), old.tags()),
          null,
          state,
          savepoints);
    }
  }

  @Override
  public List<Version> history() {
    return Lists.transform(head.document().main(), SnapshotRef::version);
  }

  @Override
  public Retired retired(long version) throws IOException {
    return files.retired(version);
  }

  @Override
  public void discardBefore(long version) throws IOException {
    Future<?> oldVersions = context.tasks().start(head.version, folder::deleteOldVersions);
    boolean endsInheritance = files.discardBefore(version);
    context.tasks().await(oldVersions);
    if (endsInheritance) {
      folder.deleteInherited();
    }
  }

  @Override
  public void maintain(SourceTable source) throws IOException {
    if (cold && !committed) {
      folder.mendHint();
    }
  }

  @Override
  public List<Attempt.File> attemptFiles() throws IOException {
    List<String> folders = List.of(context.ownFolder(), Manifests.folder(context));
    return context.tasks().map(folders, path -> Attempt.list(context.storage(), path)).stream()
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public ViewHead head(SourceTable source) {
    TableDocument document = head.document();
    return new ViewHead(
        IcebergTarget.FORMAT,
        document.header().path("table-uuid").asText(),
        head.version,
        document.header().path("location").asText(),
        Storages.published(folder.pathOf(head.version)),
        document.schema(),
        requireNonNull(head.state).model().identityColumns(document.schema()),
        source.database(),
        source.name());
  }

  @Override
  public void release() throws IOException {
    TableDocument old = head.document();
    store(
        new Snapshots(
            new TableDocument(
                Headers.released(old.header(), context), old.main(), old.pinned(), old.tags()),
            new TreeMap<>()));
  }

  @Override
  public void keepWarm() {
    WARM.put(context, head);
  }

  /**
   * Commits the next metadata file.
   *
   * @param next with a header that may be changed
   * @param list of the snapshot that it adds, if any
   */
  void commit(
      TableDocument next, @Nullable ManifestList list, ViewState state, Set<String> savepoints)
      throws IOException {
    Snapshots known = isStranded() ? new Snapshots(next, new TreeMap<>()) : head.snapshots;
    Snapshots retained = known.retain(next, state.history(), savepoints);
    Headers.stamp(next.header(), context, state, head.version + 1, retained.expired());
    store(retained);
    head.state = state;
    head.purged = false;
    if (list != null) {
      head.shards = list.shards();
      head.retired.put(next.lastSequenceNumber(), list.retired());
    }
  }

  private void store(Snapshots next) throws IOException {
    head.file = folder.commit(head.version + 1, next.document().toJson());
    head.version++;
    head.snapshots = next;

    committed = true;
  }
}
