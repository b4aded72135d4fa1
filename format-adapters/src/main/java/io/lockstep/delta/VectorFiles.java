package io.lockstep.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import io.lockstep.core.Json;
import io.lockstep.core.storage.FileInfo;
import io.lockstep.core.view.Attempt;
import io.lockstep.core.view.DeletionVectors;
import io.lockstep.core.view.ViewContext;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.roaringbitmap.RoaringBitmap;

/** The files of deletion vectors, one vector each, and the descriptors that point at them. */
record VectorFiles(ViewContext context) {
  /** Trino takes vectors only from a folder under the root whose name is letters and digits. */
  private static final String FOLDER = "lockstepdv";

  private static final Pattern NAME = Pattern.compile("deletion_vector_([0-9a-f-]{36})\\.bin");
  private static final String Z85 =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
  private static final int FILE_NUMBER_BITS = 24;

  /**
   * Writes a vector, and returns its descriptor. The file's UUID spells its version and attempt.
   */
  ObjectNode write(RoaringBitmap positions, Attempt attempt) throws IOException {
    UUID id =
        new UUID((attempt.version() << FILE_NUMBER_BITS) | attempt.nextFileNumber(), attempt.id());
    byte[] vector = DeletionVectors.encode(positions);
    try (OutputStream out = context.storage().create(context.root() + "/" + relativePath(id))) {
      out.write(1); // The file format's version.
      out.write(vector);
    }
    return Json.object()
        .put("storageType", "u")
        .put("pathOrInlineDv", FOLDER + encode(id))
        .put("offset", 1)
        .put("sizeInBytes", vector.length - DeletionVectors.FRAME_BYTES)
        .put("cardinality", positions.getLongCardinality());
  }

  /** The path of a descriptor's file, relative to the root; none if it is not one of ours. */
  static Optional<String> relativePath(JsonNode descriptor) {
    String text = descriptor.path("pathOrInlineDv").asText();
    return text.startsWith(FOLDER)
        ? Optional.of(relativePath(decode(text.substring(FOLDER.length()))))
        : Optional.empty();
  }

  List<Attempt.File> list() throws IOException {
    List<Attempt.File> files = new ArrayList<>();
    for (FileInfo file : context.storage().list(context.root() + "/" + FOLDER)) {
      Matcher name = NAME.matcher(file.name());
      if (name.matches()) {
        UUID id = UUID.fromString(name.group(1));
        files.add(
            new Attempt.File(
                context.root() + "/" + relativePath(id),
                id.getMostSignificantBits() >>> FILE_NUMBER_BITS,
                id.getLeastSignificantBits(),
                file.modifiedMillis()));
      }
    }
    return files;
  }

  private static String relativePath(UUID id) {
    return FOLDER + "/deletion_vector_" + id + ".bin";
  }

  private static String encode(UUID id) {
    ByteBuffer bytes =
        ByteBuffer.allocate(16)
            .putLong(id.getMostSignificantBits())
            .putLong(id.getLeastSignificantBits())
            .flip();
    StringBuilder text = new StringBuilder();
    while (bytes.hasRemaining()) {
      long word = Integer.toUnsignedLong(bytes.getInt());
      for (long unit = 85L * 85 * 85 * 85; unit > 0; unit /= 85) {
        text.append(Z85.charAt((int) (word / unit % 85)));
      }
    }
    return text.toString();
  }

  private static UUID decode(String text) {
    ByteBuffer bytes = ByteBuffer.allocate(16);
    for (String digits : Splitter.fixedLength(5).split(text)) {
      bytes.putInt(digits.chars().reduce(0, (word, digit) -> word * 85 + Z85.indexOf(digit)));
    }
    return new UUID(bytes.getLong(0), bytes.getLong(Long.BYTES));
  }
}
