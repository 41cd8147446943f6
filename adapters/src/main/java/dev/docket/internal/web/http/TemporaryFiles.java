package dev.docket.internal.web.http;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Temporary files for rows that would not fit in memory. */
public final class TemporaryFiles {
  private TemporaryFiles() {}

  /** An empty file that only its owner can read, and that is gone once it is closed. */
  public static FileChannel open() throws IOException {
    return FileChannel.open(
        Files.createTempFile("docket-", null),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }
}
