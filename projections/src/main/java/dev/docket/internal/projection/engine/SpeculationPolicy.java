package dev.docket.internal.projection.engine;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * Decides whether the writer may speculate, that is, decide a batch before it holds the lock. A
 * speculative batch assumes that no other node has written, and that an idempotency key not seen
 * recently is new. Its commit checks both, and a wrong assumption costs every cache. So the writer
 * stops speculating for a while after any sign that one would be wrong. The pause is short at
 * first, since a lease that moves is such a sign, and grows with each wrong guess that follows.
 */
public final class SpeculationPolicy {
  public static final Duration FIRST_BACK_OFF = Duration.ofSeconds(1);

  /** The longest pause. */
  public static final Duration BACK_OFF = Duration.ofSeconds(30);

  private static final int GROWTH = 4;

  /** A sign that comes this long after the last is a first one again. */
  private static final Duration MEMORY = BACK_OFF.multipliedBy(2);

  /** After this long without a batch, the writer cannot know whether another node is active. */
  public static final Duration IDLE = Duration.ofSeconds(1);

  private final Clock clock;
  private Instant backedOffAt = Instant.MIN;
  private Duration pause = FIRST_BACK_OFF;
  private Instant lastBatchAt = Instant.MIN;
  private boolean speculating;

  public SpeculationPolicy(Clock clock) {
    this.clock = clock;
  }

  public boolean maySpeculate() {
    Instant now = clock.instant();
    return isWithin(IDLE, lastBatchAt, now) && !isWithin(pause, backedOffAt, now);
  }

  public void beginBatch(boolean speculative) {
    speculating = speculative;
    lastBatchAt = clock.instant();
  }

  /** Whether the batch that began last is speculative. */
  public boolean isSpeculating() {
    return speculating;
  }

  /** Suspends speculation, because an assumption was wrong or would have been. */
  public void backOff() {
    Instant now = clock.instant();
    if (!isWithin(MEMORY, backedOffAt, now)) {
      pause = FIRST_BACK_OFF;
    } else if (speculating) {
      pause = Collections.min(List.of(pause.multipliedBy(GROWTH), BACK_OFF));
    }
    backedOffAt = now;
  }

  /** Compares in both directions, since a clock may be set back. */
  private static boolean isWithin(Duration span, Instant then, Instant now) {
    return then.isAfter(now.minus(span)) && then.isBefore(now.plus(span));
  }
}
