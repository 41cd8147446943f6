package dev.docket.log;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * How far the log is known to be durable. Followers wait here and then read the log, so none can
 * miss an event or hold up the writer.
 */
public final class LogTail {
  private volatile long position;

  public long position() {
    return position;
  }

  public void advance(long durable) {
    if (durable > position) {
      synchronized (this) {
        position = Math.max(position, durable);
        notifyAll();
      }
    }
  }

  /**
   * Waits until the log is durable past {@code seen}. False if the time ran out or the thread was
   * interrupted.
   */
  public boolean awaitBeyond(long seen, Duration patience) {
    if (position > seen) {
      return true;
    }
    long deadline = System.nanoTime() + patience.toNanos();
    synchronized (this) {
      try {
        for (long left = patience.toNanos();
            position <= seen && left > 0;
            left = deadline - System.nanoTime()) {
          TimeUnit.NANOSECONDS.timedWait(this, left);
        }
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
      }
      return position > seen;
    }
  }
}
