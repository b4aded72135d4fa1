package io.lockstep.catalog;

import com.google.common.collect.Sets;
import io.lockstep.core.view.ViewState;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;

/** Works out the commit that makes a catalog's copy of Iceberg metadata say what the view says. */
final class MetadataChanges {
  /** What a takeover or a release removes. Other properties may be the catalog's own. */
  private static final Pattern REMOVABLE =
      Pattern.compile(
          "lockstep\\.(?!version$).*|gc\\.enabled|write\\.(meta)?data\\.path|"
              + ViewState.XTABLE_CURSOR);

  private MetadataChanges() {}

  /** The entry with the view's changes; none if no commit can turn the one into the other. */
  static Optional<TableMetadata> apply(TableMetadata entry, TableMetadata view, long version) {
    if (!view.uuid().equals(entry.uuid()) || view.formatVersion() < entry.formatVersion()) {
      return Optional.empty();
    }
    try {
      TableMetadata.Builder changed = shaped(entry, view);
      copySnapshots(entry, view, changed);
      changed.setProperties(Map.of(StoredView.VERSION, Long.toString(version)));
      return Optional.of(changed.build()).filter(result -> hasSameIds(result, view));
    } catch (ValidationException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /**
   * The snapshots that the view has had between the entry's and its own. Each needs a commit to
   * itself: a catalog logs only a commit's last snapshot, and time travel goes by that log.
   */
  static List<Snapshot> passed(TableMetadata entry, TableMetadata view) {
    return view.snapshotLog().stream()
        .map(logged -> view.snapshot(logged.snapshotId()))
        .filter(
            snapshot ->
                snapshot.sequenceNumber() > entry.lastSequenceNumber()
                    && !snapshot.equals(view.currentSnapshot()))
        .toList();
  }

  /** The entry at one of the {@link #passed} snapshots. */
  static TableMetadata step(TableMetadata entry, TableMetadata view, Snapshot snapshot) {
    return shaped(entry, view).setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH).build();
  }

  private static TableMetadata.Builder shaped(TableMetadata entry, TableMetadata view) {
    TableMetadata.Builder changed = TableMetadata.buildFrom(entry);
    changed.upgradeFormatVersion(view.formatVersion()).setLocation(view.location());
    copyLayout(entry, view, changed);
    copyProperties(entry, view, changed);
    return changed;
  }

  private static void copyLayout(
      TableMetadata entry, TableMetadata view, TableMetadata.Builder changed) {
    view.schemas().stream()
        .filter(schema -> !entry.schemasById().containsKey(schema.schemaId()))
        .sorted(Comparator.comparingInt(Schema::schemaId))
        .forEach(changed::addSchema);
    changed.setCurrentSchema(view.currentSchemaId());
    view.specs().stream()
        .filter(spec -> !entry.specsById().containsKey(spec.specId()))
        .sorted(Comparator.comparingInt(PartitionSpec::specId))
        .forEach(changed::addPartitionSpec);
    changed.setDefaultPartitionSpec(view.defaultSpecId());
  }

  private static void copySnapshots(
      TableMetadata entry, TableMetadata view, TableMetadata.Builder changed) {
    view.snapshots().stream()
        .filter(snapshot -> entry.snapshot(snapshot.snapshotId()) == null)
        .sorted(Comparator.comparingLong(Snapshot::sequenceNumber))
        .forEach(changed::addSnapshot);
    view.refs().forEach(changed::setRef);
    Sets.difference(entry.refs().keySet(), view.refs().keySet()).forEach(changed::removeRef);
    List<Long> expired =
        entry.snapshots().stream()
            .map(Snapshot::snapshotId)
            .filter(id -> view.snapshot(id) == null)
            .toList();
    // One update each: older servers refuse a list.
    expired.forEach(id -> changed.removeSnapshots(List.of(id)));
  }

  private static void copyProperties(
      TableMetadata entry, TableMetadata view, TableMetadata.Builder changed) {
    Map<String, String> properties = new HashMap<>(view.properties());
    properties.remove(StoredView.VERSION);
    properties.entrySet().removeAll(entry.properties().entrySet());
    changed.setProperties(properties);
    changed.removeProperties(
        entry.properties().keySet().stream()
            .filter(key -> !view.properties().containsKey(key) && REMOVABLE.matcher(key).matches())
            .collect(Collectors.toSet()));
  }

  /** A catalog numbers new schemas and specs itself, while snapshots and manifests carry ours. */
  private static boolean hasSameIds(TableMetadata result, TableMetadata view) {
    for (Schema schema : view.schemas()) {
      Schema copy = result.schemasById().get(schema.schemaId());
      if (copy == null || !copy.sameSchema(schema)) {
        return false;
      }
    }
    for (PartitionSpec spec : view.specs()) {
      PartitionSpec copy = result.spec(spec.specId());
      if (copy == null || !copy.fields().equals(spec.fields())) {
        return false;
      }
    }
    return true;
  }
}
