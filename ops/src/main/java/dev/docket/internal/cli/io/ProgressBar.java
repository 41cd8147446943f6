package dev.docket.internal.cli.io;

import dev.docket.internal.projection.engine.ProgressListener;
import java.io.PrintWriter;
import java.time.Duration;

/** A progress bar on standard error. Not safe to share between threads. */
public final class ProgressBar implements ProgressListener, AutoCloseable {
  private static final int WIDTH = 30;
  private static final Duration INTERVAL = Duration.ofMillis(100);

  private final PrintWriter err;
  private final String label;
  private final boolean visible;
  private long drawnNanos = System.nanoTime() - INTERVAL.toNanos();
  private int drawnLength;

  ProgressBar(PrintWriter err, String label, boolean visible) {
    this.err = err;
    this.label = label;
    this.visible = visible;
  }

  @Override
  public void reached(long position, long head) {
    if (!visible || head < 0 || System.nanoTime() - drawnNanos < INTERVAL.toNanos()) {
      return;
    }
    long percent = position >= head ? 100 : 100 * position / head;
    int filled = (int) (percent * WIDTH / 100);
    String line =
        "%s [%s%s] %3d%%  %,d of %,d"
            .formatted(
                label, "#".repeat(filled), "-".repeat(WIDTH - filled), percent, position, head);
    err.print("\r" + line);
    err.flush();
    drawnNanos = System.nanoTime();
    drawnLength = Math.max(drawnLength, line.length());
  }

  /** Wipes the line, so that the command's result takes its place. */
  @Override
  public void close() {
    if (drawnLength > 0) {
      err.print("\r" + " ".repeat(drawnLength) + "\r");
      err.flush();
    }
  }
}
