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

  /**
   * The name by which H2 must open a path. Without "async", an interrupt in any thread closes the
   * file for all threads. With "retry" instead, the file would be reopened and stay locked even
   * after H2 has closed it.
   */
  public static String of(String path) {
    return SCHEME + ":async:" + path;
  }

  @Override
  public String getScheme() {
    return SCHEME;
  }

  @Override
  public FileChannel open(String mode) throws IOException {
    return name.endsWith(Constants.SUFFIX_MV_FILE) && mode.startsWith("rw")
        ? new H2FileChannel(name, getBase())
        : super.open(mode);
  }
}
