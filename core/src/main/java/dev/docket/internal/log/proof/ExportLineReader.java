package dev.docket.internal.log.proof;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits an export into lines without decoding them, since its bytes are what was hashed. */
final class ExportLineReader {
  static final int MAX_LINE_BYTES = 64 << 20;
  private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final InputStream in;
  private final byte[] block = new byte[1 << 16];
  private int next;
  private int filled;
  private byte[] line = new byte[block.length];
  private int length;
  private long number;

  ExportLineReader(InputStream in) {
    this.in = in;
  }

  /** Of the line last read, from 1. */
  long number() {
    return Math.max(number, 1);
  }

  /** The next line that is not blank, or null at the end. */
  @Nullable ExportLine next() {
    while (hasBytes()) {
      number++;
      readLine();
      if (number == 1 && Arrays.equals(line, 0, BOM.length, BOM, 0, BOM.length)) {
        Arrays.fill(line, 0, BOM.length, (byte) ' ');
      }
      for (int i = 0; i < length; i++) {
        if (line[i] != ' ' && line[i] != '\t') {
          return new ExportLine(line, length);
        }
      }
    }
    return null;
  }

  private void readLine() {
    length = 0;
    while (hasBytes()) {
      int start = next;
      while (next < filled && block[next] != '\n' && block[next] != '\r') {
        next++;
      }
      append(start, next - start);
      if (next < filled) {
        if (block[next++] == '\r' && hasBytes() && block[next] == '\n') {
          next++;
        }
        return;
      }
    }
  }

  private void append(int start, int count) {
    if (length + count > MAX_LINE_BYTES) {
      throw ExportLine.malformed("The line is longer than " + (MAX_LINE_BYTES >> 20) + " MiB.");
    }
    if (length + count > line.length) {
      line = Arrays.copyOf(line, 2 * line.length);
    }
    System.arraycopy(block, start, line, length, count);
    length += count;
  }

  private boolean hasBytes() {
    if (next == filled) {
      try {
        filled = in.readNBytes(block, 0, block.length);
        next = 0;
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
    return next < filled;
  }
}
