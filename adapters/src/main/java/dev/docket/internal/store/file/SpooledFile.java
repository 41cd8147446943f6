package dev.docket.internal.store.file;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.support.TemporaryFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;

/**
 * An upload's content in a private temporary file. Its digest is then known before it is stored,
 * and a slow sender holds nothing of the store.
 */
record SpooledFile(FileChannel file, long bytes, String sha256) implements AutoCloseable {
  /** After this long, a sender must have kept up the least speed. */
  private static final Duration GRACE = Duration.ofMinutes(2);

  private static final long MIN_BYTES_PER_SECOND = 16 << 10;

  static SpooledFile of(InputStream content, long maxBytes) throws IOException {
    FileChannel file = TemporaryFiles.open();
    try {
      MessageDigest digest = Sha256.start();
      long bytes =
          copy(content, new DigestOutputStream(Channels.newOutputStream(file), digest), maxBytes);
      return new SpooledFile(file, bytes, HexFormat.of().formatHex(digest.digest()));
    } catch (IOException | RuntimeException failure) {
      file.close();
      throw failure;
    }
  }

  private static long copy(InputStream content, OutputStream out, long maxBytes)
      throws IOException {
    long startedNanos = System.nanoTime();
    byte[] buffer = new byte[64 << 10];
    long bytes = 0;
    for (int count = read(content, buffer); count >= 0; count = read(content, buffer)) {
      bytes += count;
      if (bytes > maxBytes) {
        throw FileService.tooLarge(maxBytes);
      }
      if (System.nanoTime() - startedNanos
          > GRACE.plusSeconds(bytes / MIN_BYTES_PER_SECOND).toNanos()) {
        throw incomplete();
      }
      out.write(buffer, 0, count);
    }
    return bytes;
  }

  private static int read(InputStream content, byte[] buffer) {
    try {
      return content.read(buffer);
    } catch (IOException broken) {
      throw incomplete();
    }
  }

  private static RefusedException incomplete() {
    return ErrorCode.REQUEST_INVALID.refusal("The file did not arrive whole and in time.");
  }

  InputStream open() throws IOException {
    return Channels.newInputStream(file.position(0));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
