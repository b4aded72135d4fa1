package io.lockstep.core.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Type;

/**
 * A vector is stored as packed little-endian floats, doubles or single bytes, and shown as a list.
 */
public final class Vectors {
  private Vectors() {}

  public static List<Object> unpack(byte[] vector, Type element) {
    ByteBuffer bytes = ByteBuffer.wrap(vector).order(ByteOrder.LITTLE_ENDIAN);
    List<Object> values = new ArrayList<>();
    while (bytes.hasRemaining()) {
      switch (element.typeId()) {
        case FLOAT -> values.add(bytes.getFloat());
        case DOUBLE -> values.add(bytes.getDouble());
        default -> values.add((int) bytes.get());
      }
    }
    return values;
  }

  public static byte[] pack(List<?> values, int sizeBytes) {
    ByteBuffer bytes = ByteBuffer.allocate(sizeBytes).order(ByteOrder.LITTLE_ENDIAN);
    for (Object value : values) {
      if (value instanceof Float number) {
        bytes.putFloat(number);
      } else if (value instanceof Double number) {
        bytes.putDouble(number);
      } else {
        bytes.put(((Number) value).byteValue());
      }
    }
    return bytes.array();
  }
}
