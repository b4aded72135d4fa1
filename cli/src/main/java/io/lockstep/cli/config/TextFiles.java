package io.lockstep.cli.config;

import com.google.common.io.CharStreams;
import io.lockstep.core.config.ConfigException;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the files that people write settings in. */
final class TextFiles {
  private TextFiles() {}

  static byte[] bytes(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  static String read(Path file) {
    return decode(file.toString(), bytes(file));
  }

  /** UTF-8, or what a byte order mark says. */
  static String decode(String name, byte[] bytes) {
    try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
      return CharStreams.toString(reader);
    } catch (IOException e) {
      throw new ConfigException(
          "Cannot read %s: it is not UTF-8. Save it in that encoding.".formatted(name));
    }
  }

  static ConfigException unreadable(String name, IOException e) {
    boolean missing = e instanceof NoSuchFileException || e instanceof FileNotFoundException;
    return new ConfigException(
        "Cannot read %s: %s.".formatted(name, missing ? "there is no such file" : e.toString()));
  }
}
