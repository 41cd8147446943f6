package dev.docket.internal.store;

import dev.docket.error.StartupException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** The folder that holds a node's own files. */
public final class DataFolder {
  private DataFolder() {}

  /**
   * Makes the folder, for its owner alone, unless it exists. Returns its absolute path, or throws
   * {@link StartupException}.
   */
  public static Path prepare(Path folder) {
    Path absolute = folder.toAbsolutePath().normalize();
    if (Files.exists(absolute) && !Files.isDirectory(absolute)) {
      throw new StartupException("The data folder " + folder + " is a file.");
    }
    try {
      if (!Files.exists(absolute)) {
        Files.createDirectories(absolute);
        if (absolute.getFileSystem().supportedFileAttributeViews().contains("posix")) {
          Files.setPosixFilePermissions(absolute, PosixFilePermissions.fromString("rwx------"));
        }
      }
    } catch (IOException failure) {
      throw new StartupException(
          "The data folder "
              + folder
              + " cannot be created. Choose one that this user may write to.",
          failure);
    }
    if (!Files.isWritable(absolute)) {
      throw new StartupException("The data folder " + folder + " is not writable by this user.");
    }
    return absolute;
  }

  /**
   * Writes a file that only its owner can read, unless it exists. It is published as a hard link,
   * which appears atomically and never replaces a file, so racing processes agree on one secret.
   */
  public static void createSecret(Path file, String text) throws IOException {
    Path draft = Files.createTempFile(file.getParent(), file.getFileName().toString(), null);
    try {
      Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.createLink(file, draft);
    } catch (FileAlreadyExistsException lostTheRace) {
      // The winner's secret serves.
    } finally {
      Files.delete(draft);
    }
  }
}
