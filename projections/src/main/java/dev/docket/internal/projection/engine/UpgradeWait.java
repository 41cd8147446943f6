package dev.docket.internal.projection.engine;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** Holds back requests that format 1's tables cannot serve, until those have been replaced. */
public final class UpgradeWait {
  public static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(30);

  private static final int MAX_WAITING = 32;
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  private final ReadStore store;
  private final Semaphore places = new Semaphore(MAX_WAITING);

  public UpgradeWait(ReadStore store) {
    this.store = store;
  }

  /** Refuses with {@code OVERLOADED} after the timeout, or if too many are waiting. */
  public void await(Duration timeout) {
    if (!isUnderWay()) {
      return;
    }
    if (!places.tryAcquire()) {
      throw refusal();
    }
    try {
      QueryPermit.releaseDuring(() -> poll(System.nanoTime() + timeout.toNanos()));
    } finally {
      places.release();
    }
  }

  private void poll(long deadlineNanos) {
    do {
      if (System.nanoTime() - deadlineNanos > 0 || Thread.currentThread().isInterrupted()) {
        throw refusal();
      }
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
    } while (isUnderWay());
  }

  private boolean isUnderWay() {
    return store.read(ReadSnapshot::catalog).hasFormat1();
  }

  private static RefusedException refusal() {
    return ErrorCode.OVERLOADED.refusal(
        "The tables of the earlier release are being upgraded, and this request needs the new ones. Try again.");
  }
}
