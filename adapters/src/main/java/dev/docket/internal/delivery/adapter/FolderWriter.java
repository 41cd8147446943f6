package dev.docket.internal.delivery.adapter;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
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
      Files.write(temporary, content, CREATE, TRUNCATE_EXISTING, WRITE, SYNC);
      Files.move(
          temporary, parent.resolve(key.get(key.size() - 1)), StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
    // Only on POSIX can a folder be opened.
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel entries = FileChannel.open(parent)) {
        entries.force(true);
      }
    }
  }
}
