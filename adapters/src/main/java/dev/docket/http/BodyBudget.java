package dev.docket.http;

import dev.docket.error.ErrorCode;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the memory that all bodies in flight take together. The semaphore is unfair on purpose:
 * small requests pass large ones that are waiting.
 */
final class BodyBudget {
  private static final Duration MAX_WAIT = Duration.ofSeconds(10);

  /** A long string exists as bytes, characters, a string, its decoded form and an event. */
  private static final int COPIES = 6;

  private static final int BYTES_PER_TOKEN = 80;

  private final Semaphore freeKibibytes;

  /** One body never takes it all, so any body can be served and small ones always are. */
  private final int largestShareKibibytes;

  BodyBudget(long capacityBytes) {
    int kibibytes = (int) Math.min(Integer.MAX_VALUE, capacityBytes >> 10);
    freeKibibytes = new Semaphore(kibibytes);
    largestShareKibibytes = kibibytes - kibibytes / 8;
  }

  /** Waits for room, or refuses with {@code OVERLOADED}. Returns what gives the room back. */
  Runnable reserve(long bodyBytes) throws InterruptedException {
    long cost = bodyBytes * COPIES + Math.min(bodyBytes, JsonBodies.MAX_TOKENS) * BYTES_PER_TOKEN;
    int share = (int) Math.min(largestShareKibibytes, (cost >> 10) + 1);
    if (!freeKibibytes.tryAcquire(share, MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
      throw ErrorCode.OVERLOADED.refusal("Too many large requests are in flight. Try again.");
    }
    return () -> freeKibibytes.release(share);
  }
}
