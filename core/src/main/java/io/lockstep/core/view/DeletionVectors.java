package io.lockstep.core.view;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.roaringbitmap.RoaringBitmap;

/** The encoding of deleted row positions that Delta's files and Iceberg's Puffin blobs share. */
public final class DeletionVectors {
  /** The length before and the checksum after, which Delta does not count in a vector's size. */
  public static final int FRAME_BYTES = 8;

  private static final int MAGIC = 1681511377;

  private DeletionVectors() {}

  /** Length, magic number, a portable 64-bit bitmap of one 32-bit bucket, and checksum. */
  public static byte[] encode(RoaringBitmap positions) {
    int length = Integer.BYTES + Long.BYTES + Integer.BYTES + positions.serializedSizeInBytes();
    ByteBuffer out = ByteBuffer.allocate(length + FRAME_BYTES).putInt(length);
    out.order(ByteOrder.LITTLE_ENDIAN).putInt(MAGIC).putLong(1).putInt(0);
    positions.serialize(out);
    CRC32 checksum = new CRC32();
    checksum.update(out.array(), Integer.BYTES, length);
    return out.order(ByteOrder.BIG_ENDIAN)
        .putInt(Integer.BYTES + length, (int) checksum.getValue())
        .array();
  }
}
