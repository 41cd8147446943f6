package dev.docket.internal.cli.maintenance;

import dev.docket.internal.projection.engine.ProgressListener;
import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Passes an export on, and reports progress by counting lines. The header gives the number of
 * events, and each event is one line.
 */
final class ExportProgressStream extends OutputStream {
  private static final int MAX_HEADER_BYTES = 200;
  private static final Pattern EVENTS = Pattern.compile("\"events\":([0-9]{1,18})");

  private final OutputStream out;
  private final ProgressListener progress;
  private final StringBuilder header = new StringBuilder();
  private long lines;

  ExportProgressStream(OutputStream out, ProgressListener progress) {
    this.out = out;
    this.progress = progress;
  }

  @Override
  public void write(int single) throws IOException {
    write(new byte[] {(byte) single}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    out.write(bytes, offset, length);
    for (int i = offset; i < offset + length; i++) {
      if (bytes[i] == '\n') {
        lines++;
      } else if (lines == 0 && header.length() < MAX_HEADER_BYTES) {
        header.append((char) bytes[i]);
      }
    }
    Matcher events = EVENTS.matcher(header);
    if (lines > 0 && events.find()) {
      long total = Long.parseLong(events.group(1));
      progress.reached(Math.min(lines, total), total);
    }
  }
}
