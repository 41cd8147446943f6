package dev.docket.internal.delivery.adapter;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * Writes the documents of {@code object@1} under a local folder. It follows no symbolic link below
 * that.
 */
final class FolderWriter {
  private FolderWriter() {}

  /** Writes atomically, and syncs to disk before the effect counts as delivered. */
  static void write(Path folder, List<String> key, byte[] content, String effectId)
      throws IOException {
    Path parent = Files.createDirectories(folder);
    for (String segment : key.subList(0, key.size() - 1)) {
      parent = parent.resolve(segment);
      if (Files.isSymbolicLink(parent)) {
        throw new NotDirectoryException(segment);
      }
      Files.createDirectories(parent);
    }
    Path temporary = parent.resolve("." + effectId);
    try {
      Files.write(
          temporary,
          content,
          StandardOpenOption.CREATE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.WRITE,
          StandardOpenOption.SYNC);
      Files.move(
          temporary, parent.resolve(key.get(key.size() - 1)), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
    if (folder
        .getFileSystem()
        .supportedFileAttributeViews()
        .contains("posix")) { // Elsewhere a folder cannot be opened.
      try (FileChannel entries = FileChannel.open(parent)) {
        entries.force(true);
      }
    }
  }
}
