package dev.docket.internal.projection.engine;

/**
 * Measures how long the writer's decisions take, for their time limit. It leaves out the time that
 * a speculative batch waits for the previous commit and the lock, which is not a decision's doing.
 */
public final class DecisionStopwatch {
  private long excludedNanos;

  /** As {@link System#nanoTime}, but without the excluded waits. */
  public long nanoTime() {
    return System.nanoTime() - excludedNanos;
  }

  public void excludeWait(long nanos) {
    excludedNanos += nanos;
  }
}
