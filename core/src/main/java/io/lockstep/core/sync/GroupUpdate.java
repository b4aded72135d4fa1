package io.lockstep.core.sync;

import static java.util.Objects.requireNonNull;

import io.lockstep.core.describe.RewriteJob;
import io.lockstep.core.parquet.Quirk;
import io.lockstep.core.source.Amendments;
import io.lockstep.core.source.SourceGroup;
import io.lockstep.core.view.Published;
import io.lockstep.core.view.Replacement;
import io.lockstep.core.view.Target;
import io.lockstep.core.view.ViewFile;
import io.lockstep.core.view.ViewFile.Role;
import io.lockstep.core.view.ViewState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** One view's way from what it holds of a group to what the source has. */
final class GroupUpdate {
  final PendingVersion version;
  final SourceGroup group;

  private final @Nullable Published before;
  private final String revision;
  private @Nullable ViewFile base;
  private @Nullable Quirk quirk;
  private @Nullable String copyName;
  private @Nullable String amendedName;

  GroupUpdate(PendingVersion version, SourceGroup group, @Nullable Published before) {
    this.version = version;
    this.group = group;
    this.before = before;
    Amendments amendments = group.amendments();
    this.revision =
        amendments == null || version.open.isReadOptimized() ? "" : amendments.revision();
  }

  /** Whether the view is known to hold the group already. */
  boolean isNeedless() {
    return keepsBase() && requireNonNull(before).revision().equals(revision);
  }

  /** Takes the base file's description. A base file that was judged before stays as it is. */
  void describe(ViewFile file, Set<Quirk> quirks) {
    ViewFile old = before != null && keepsBase() ? before.base() : null;
    if (old != null) {
      base =
          new ViewFile(
              old.role(),
              old.path(),
              old.sizeBytes(),
              file.rows(),
              file.partition(),
              file.stats(),
              null);
    } else if (file.rows() > 0) {
      base = file;
      quirk = version.standIns.worst(quirks);
    }
  }

  Target.Verdict verdict() {
    return quirk == null ? Target.Verdict.READS : version.standIns.verdict(quirk);
  }

  /** The bytes of the stand-in that this update lets go. */
  long freedBytes() {
    ViewFile old = before == null || keepsBase() ? null : before.base();
    return old != null && old.role() == Role.COPY ? old.sizeBytes() : 0;
  }

  /** Names the stand-ins that this update needs and may have. */
  void planStandIns() {
    if (quirk != null && version.standIns.grant(quirk, requireNonNull(base).sizeBytes())) {
      copyName = version.attempt.newName(StandInLedger.label(quirk), "parquet");
    }
    if (!revision.isEmpty()) {
      amendedName = version.attempt.newName(ViewState.StandIns.AMENDED, "parquet");
    }
  }

  Stream<String> copyPath() {
    return Stream.ofNullable(copyName).map(this::inOwnFolder);
  }

  Stream<String> amendedPath() {
    return Stream.ofNullable(amendedName).map(this::inOwnFolder);
  }

  boolean writesStandIns() {
    return copyName != null || amendedName != null;
  }

  /** The change to the view; null if there turns out to be none. */
  @Nullable Replacement finish(RewriteJob.Result written) {
    RoaringBitmap deleted = amendedName == null ? new RoaringBitmap() : written.deletedRows();
    List<ViewFile> files = new ArrayList<>();
    if (copyName != null) {
      files.add(requireNonNull(written.copy()).as(Role.COPY, copyName));
    } else if (base != null && deleted.getLongCardinality() < base.rows()) {
      files.add(base);
    }
    if (amendedName != null && written.amended() != null) {
      files.add(written.amended().as(Role.AMENDED, amendedName));
    }
    Published after = files.isEmpty() ? null : new Published(group.origin(), revision, files);
    boolean same =
        (before == null || after == null)
            ? (before == null && after == null)
            : (before.isPlain() && after.isPlain() && before.origin().equals(after.origin()));
    return same ? null : new Replacement(group.key(), before, after, deleted);
  }

  private boolean keepsBase() {
    return !version.revisits && before != null && before.origin().equals(group.origin());
  }

  private String inOwnFolder(String name) {
    return version.open.context().ownFolder() + "/" + name;
  }
}
