package io.lockstep.it;

import io.lockstep.testing.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * An example in the manual, with a test's addresses and paths in place of the page's.
 *
 * @param folder stands for {@code /data/trips}
 */
public record Example(String page, Path folder, Map<String, String> replacements) {
  /** Copies a file of the checkout into the folder. */
  public Path copy(String file) throws IOException {
    Path source = Project.file(file);
    return Files.writeString(
        Files.createDirectories(folder).resolve(source.getFileName()),
        adapted(Files.readString(source)));
  }

  /** The words of the page's first command that starts so. */
  public List<String> command(String start) {
    return Manual.page(page).commands(start).get(0).stream().map(this::adapted).toList();
  }

  private String adapted(String text) {
    String result = text.replace("/data/trips", folder.toString());
    for (Map.Entry<String, String> replacement : replacements.entrySet()) {
      result = result.replace(replacement.getKey(), replacement.getValue());
    }
    return result;
  }
}
