package io.lockstep.core.describe;

import com.google.common.io.Closer;
import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.RowWriter;
import io.lockstep.core.run.Environment;
import io.lockstep.core.schema.TableModel;
import io.lockstep.core.source.SourceGroup;
import io.lockstep.core.view.ViewFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one stand-in to each of several paths, and none unless there is a row. */
final class StandInWriter implements Closeable {
  private static final int ROWS_BETWEEN_SIGNS_OF_LIFE = 4096;

  private final Environment environment;
  private final List<String> paths;
  private final SourceGroup group;
  private final TableModel model;
  private final FolderValues folderValues;
  private final Closer closer = Closer.create();
  private @Nullable RowWriter writer;
  private long rows;

  StandInWriter(Environment environment, List<String> paths, SourceGroup group, TableModel model) {
    this.environment = environment;
    this.paths = paths;
    this.group = group;
    this.model = model;
    this.folderValues = new FolderValues(group, model);
  }

  void write(Row row) throws IOException {
    if (writer == null) {
      List<OutputStream> files = new ArrayList<>();
      for (String path : paths) {
        files.add(closer.register(environment.storage().create(path)));
      }
      writer = closer.register(new RowWriter(new Fork(files), model.columns().schema()));
    }
    writer.write(folderValues.applyTo(row));
    if (++rows % ROWS_BETWEEN_SIGNS_OF_LIFE == 0) {
      environment.tasks().noteProgress();
    }
  }

  /** Completes the files and describes them; null if there were no rows. */
  @Nullable ViewFile finish() throws IOException {
    close();
    return writer == null ? null : Description.of(writer.footer(), null, group, model).file();
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }

  private static final class Fork extends OutputStream {
    private final List<OutputStream> branches;

    Fork(List<OutputStream> branches) {
      this.branches = branches;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (OutputStream branch : branches) {
        branch.write(bytes, offset, length);
      }
    }
  }
}
