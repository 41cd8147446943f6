package dev.docket.internal.support;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/** Temporary files for what would not fit in memory. */
public final class TemporaryFiles {
  private TemporaryFiles() {}

  /** An empty file that only its owner can read, and that is gone once it is closed. */
  public static FileChannel open() throws IOException {
    return FileChannel.open(Files.createTempFile("docket-", null), READ, WRITE, DELETE_ON_CLOSE);
  }
}
