package dev.docket.internal.store.h2;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.h2.engine.Constants;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;

/** The file system through which H2 gets an {@link H2FileChannel}. Public, since H2 creates it. */
public final class H2FilePath extends FilePathWrapper {
  private static final String SCHEME = "docket";

  static {
    FilePath.register(new H2FilePath());
  }

  /** The name by which H2 must open a path. */
  public static String of(String path) {
    return SCHEME + ":" + path;
  }

  static Path onDisk(FilePath path) {
    return path instanceof FilePathWrapper ? onDisk(path.unwrap()) : Path.of(path.toString());
  }

  /** Makes a file's name durable, where the system can, by a channel that no interrupt closes. */
  static void syncFolderOf(FilePath path) throws IOException {
    Path file = onDisk(path);
    if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (var folder = AsynchronousFileChannel.open(requireNonNull(file.getParent()))) {
        folder.force(true);
      }
    }
  }

  @Override
  public String getScheme() {
    return SCHEME;
  }

  @Override
  public FileChannel open(String mode) throws IOException {
    var file = new UninterruptibleFile(getBase().toString(), mode);
    return name.endsWith(Constants.SUFFIX_MV_FILE) && mode.startsWith("rw")
        ? new H2FileChannel(name, file)
        : file;
  }
}
