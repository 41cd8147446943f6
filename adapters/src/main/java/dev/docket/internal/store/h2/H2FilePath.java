package dev.docket.internal.store.h2;

import java.io.IOException;
import java.nio.channels.FileChannel;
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
