package io.lockstep.cli;

import com.google.common.collect.Maps;
import com.google.common.io.ByteSource;
import io.lockstep.cli.verify.Verdict;
import io.lockstep.core.Json;
import io.lockstep.core.parquet.Quirk;
import io.lockstep.core.view.ConflictException;
import io.lockstep.core.view.Draft;
import io.lockstep.core.view.Publication;
import io.lockstep.core.view.Published;
import io.lockstep.core.view.Replacement;
import io.lockstep.core.view.Target;
import io.lockstep.core.view.View;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewFile;
import io.lockstep.core.view.ViewState;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The least that a third party's format takes: each version is a JSON file that lists the source's
 * files.
 */
public final class ListingTarget implements Target {
  /** One version: the state, and each group's file. */
  record Listing(ViewState state, Map<String, String> paths) {}

  @Override
  public String format() {
    return "LISTING";
  }

  @Override
  public Verdict verdict(Quirk quirk) {
    return Verdict.READS;
  }

  @Override
  public View open(ViewContext context) throws IOException {
    return new ListingView(context);
  }

  private static final class ListingView implements View {
    private final ViewContext context;
    private final Map<String, String> paths = new TreeMap<>();
    private @Nullable ViewState state;
    private long nextVersion;

    ListingView(ViewContext context) throws IOException {
      this.context = context;
      nextVersion =
          context.storage().list(context.ownFolder()).stream()
              .filter(file -> file.name().matches("\\d+\\.json"))
              .count();
      if (nextVersion > 0) {
        Listing newest =
            Json.MAPPER.readValue(context.storage().read(pathOf(nextVersion - 1)), Listing.class);
        state = newest.state();
        paths.putAll(newest.paths());
      }
    }

    @Override
    public @Nullable ViewState state() {
      return state;
    }

    @Override
    public long nextVersion() {
      return nextVersion;
    }

    @Override
    public Map<String, Published> find(Collection<String> keys) {
      return Maps.transformValues(
          Maps.filterKeys(Map.copyOf(paths), keys::contains),
          path ->
              new Published(
                  path,
                  "",
                  List.of(
                      new ViewFile(ViewFile.Role.SOURCE, path, 0, 0, List.of(), List.of(), null))));
    }

    @Override
    public Map<String, String> origins() {
      return Map.copyOf(paths);
    }

    @Override
    public void note(ViewState noted) {
      state = noted;
    }

    @Override
    public Draft draft(Draft.Plan plan) {
      if (plan.rebuild()) {
        paths.clear();
      }
      return new Draft() {
        @Override
        public void apply(List<Replacement> batch) {
          batch.forEach(
              change ->
                  paths.compute(
                      change.key(),
                      (key, old) -> change.after() == null ? null : change.after().origin()));
        }

        @Override
        public void commit(Publication publication) throws IOException {
          byte[] json = Json.MAPPER.writeValueAsBytes(new Listing(publication.state(), paths));
          if (!context.storage().createIfAbsent(pathOf(nextVersion), ByteSource.wrap(json))) {
            throw new ConflictException(pathOf(nextVersion));
          }
          state = publication.state();
          nextVersion++;
        }
      };
    }

    private String pathOf(long version) {
      return context.ownFolder() + "/" + version + ".json";
    }
  }
}
