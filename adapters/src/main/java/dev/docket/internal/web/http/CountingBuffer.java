package dev.docket.internal.web.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Counts the bytes written to it, and buffers them as long as they are few. */
final class CountingBuffer extends OutputStream {
  private static final int MAX_BUFFERED_BYTES = 64 << 10;

  private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
  private long length;

  @Override
  public void write(int single) {
    write(new byte[] {(byte) single}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) {
    length += count;
    if (isBuffered()) {
      buffer.write(bytes, offset, count);
    }
  }

  long length() {
    return length;
  }

  boolean isBuffered() {
    return length <= MAX_BUFFERED_BYTES;
  }

  void writeTo(OutputStream out) throws IOException {
    buffer.writeTo(out);
  }
}
