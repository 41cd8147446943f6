package dev.docket.internal.remote;

import java.time.Duration;

/** The time by which a request must end. A transfer renews it for as long as bytes move. */
public final class Deadline {
  private final long lengthNanos;
  private volatile long startNanos = System.nanoTime();

  Deadline(Duration length) {
    lengthNanos = length.toNanos();
  }

  long leftNanos() {
    return lengthNanos - (System.nanoTime() - startNanos);
  }

  void renew() {
    startNanos = System.nanoTime();
  }
}
