package dev.docket.readmodel;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/**
 * Whether the writer may run ahead. A batch that does presumes that no other node has written, and
 * that a key it has not met lately is new. Its commit checks both, and a wrong guess costs every
 * cache. So after any sign that it would be wrong, the writer looks first for a while.
 */
public final class Foresight {
  public static final Duration CAUTION = Duration.ofSeconds(30);

  /** A writer that has been idle for this long would have missed the signs. */
  public static final Duration IDLE = Duration.ofSeconds(1);

  private final Clock clock;
  private Instant surprised = Instant.MIN;
  private Instant begun = Instant.MIN;
  private boolean ahead;
  private long waitedNanos;

  public Foresight(Clock clock) {
    this.clock = clock;
  }

  public boolean isSound() {
    Instant now = clock.instant();
    return isWithin(IDLE, begun, now) && !isWithin(CAUTION, surprised, now);
  }

  public void begin(boolean runsAhead) {
    ahead = runsAhead;
    begun = clock.instant();
  }

  /** Whether the last batch to begin ran ahead. */
  public boolean isAhead() {
    return ahead;
  }

  /** A batch that ran ahead had to stop for the last commit and the lock after all. */
  public void waited(long nanos) {
    waitedNanos += nanos;
  }

  /** As {@link System#nanoTime}, but it stands still during those waits. */
  public long workedNanos() {
    return System.nanoTime() - waitedNanos;
  }

  /** A guess was wrong, or would have been. */
  public void surprise() {
    surprised = clock.instant();
  }

  /** Either way, since a clock may be set back. */
  private static boolean isWithin(Duration span, Instant then, Instant now) {
    return then.isAfter(now.minus(span)) && then.isBefore(now.plus(span));
  }
}
