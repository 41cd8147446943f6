package dev.docket.internal.effect;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * When to try again: after a second, then twice as long each time, with jitter so that effects that
 * failed together do not come back together.
 */
final class Backoff {
  private static final Duration FIRST = Duration.ofSeconds(1);
  private static final Duration LONGEST = Duration.ofHours(1);
  private static final Duration LONGEST_ASKED = Duration.ofDays(1);
  private static final double JITTER = 0.2;

  private Backoff() {}

  /** {@code asked} is what the receiver asked for, which can only lengthen the wait. */
  static Instant retryAt(Instant now, int failures, Duration asked) {
    long doubledMs =
        Math.min(FIRST.toMillis() << Math.min(failures - 1, Integer.SIZE), LONGEST.toMillis());
    long ownMs = (long) (doubledMs * (1 + ThreadLocalRandom.current().nextDouble(JITTER)));
    long askedMs =
        asked.isNegative() ? 0 : Collections.min(List.of(asked, LONGEST_ASKED)).toMillis();
    return now.plusMillis(Math.max(ownMs, askedMs));
  }
}
