package dev.docket.faults;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The bound on every wait of a run. */
final class BoundedWait {
  /** A run at low priority on a busy machine needs more. */
  static final Duration LIMIT = Duration.ofMinutes(Long.getLong("docket.faults.waitMinutes", 2));

  private BoundedWait() {}

  static void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + LIMIT.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("Waited " + LIMIT.toSeconds() + " s for " + what);
      }
      pause(50);
    }
  }

  static void pause(long millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }
}
