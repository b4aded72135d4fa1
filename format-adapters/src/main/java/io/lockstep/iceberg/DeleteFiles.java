package io.lockstep.iceberg;

import io.lockstep.core.parquet.ColumnStats;
import io.lockstep.core.parquet.Row;
import io.lockstep.core.parquet.RowWriter;
import io.lockstep.core.storage.Storages;
import io.lockstep.core.view.Attempt;
import io.lockstep.core.view.DeletionVectors;
import io.lockstep.core.view.ViewContext;
import io.lockstep.core.view.ViewFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.puffin.StandardBlobTypes;
import org.roaringbitmap.RoaringBitmap;

/** Writes one data file's deleted rows: as positions in version 2, as a vector in version 3. */
record DeleteFiles(ViewContext context, Attempt attempt, int formatVersion) {
  private static final Schema POSITIONS = DeleteSchemaUtil.pathPosSchema();

  EntryCodec.NewFile write(ViewFile data, RoaringBitmap positions) throws IOException {
    String dataPath = Storages.published(context.pathOf(data));
    String name = attempt.newName("deletes", formatVersion >= 3 ? "puffin" : "parquet");
    String path = context.ownFolder() + "/" + name;
    List<ColumnStats> stats = List.of();
    EntryCodec.Blob blob = null;
    long sizeBytes;
    if (formatVersion >= 3) {
      InMemoryOutputFile file = new InMemoryOutputFile();
      blob = vector(file, dataPath, positions);
      sizeBytes = file.toByteArray().length;
      try (OutputStream out = context.storage().create(path)) {
        out.write(file.toByteArray());
      }
    } else {
      sizeBytes = positions(path, dataPath, positions);
      // Equal, whole bounds tell readers that the file applies to this data file alone.
      stats =
          List.of(
              new ColumnStats(MetadataColumns.DELETE_FILE_PATH.fieldId(), 0L, dataPath, dataPath));
    }
    ViewFile file =
        new ViewFile(
            ViewFile.Role.AMENDED,
            name,
            sizeBytes,
            positions.getLongCardinality(),
            data.partition(),
            stats,
            null);
    return new EntryCodec.NewFile(
        Storages.published(path), file, POSITIONS::findType, dataPath, blob);
  }

  private long positions(String path, String dataPath, RoaringBitmap positions) throws IOException {
    RowWriter writer = new RowWriter(context.storage().create(path), POSITIONS);
    try (writer) {
      for (int position : positions) {
        writer.write(Row.of(dataPath, (long) position));
      }
    }
    return writer.footer().sizeBytes();
  }

  private static EntryCodec.Blob vector(
      InMemoryOutputFile file, String dataPath, RoaringBitmap positions) throws IOException {
    try (PuffinWriter puffin = Puffin.write(file).createdBy("Lockstep").build()) {
      BlobMetadata written =
          puffin.write(
              new Blob(
                  StandardBlobTypes.DV_V1,
                  List.of(MetadataColumns.ROW_POSITION.fieldId()),
                  -1,
                  -1,
                  ByteBuffer.wrap(DeletionVectors.encode(positions)),
                  null,
                  Map.of(
                      "referenced-data-file",
                      dataPath,
                      "cardinality",
                      Long.toString(positions.getLongCardinality()))));
      return new EntryCodec.Blob(written.offset(), written.length());
    }
  }
}
