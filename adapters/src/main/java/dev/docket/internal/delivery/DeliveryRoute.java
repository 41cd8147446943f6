package dev.docket.internal.delivery;

import dev.docket.port.EffectAdapter;
import dev.docket.port.Target;
import java.time.Duration;
import java.util.Optional;

/**
 * An adapter with one of its targets, and that target's limits.
 *
 * @param concurrency attempts that one node makes at a time
 * @param obstacle why nothing can be delivered this way
 */
record DeliveryRoute(
    EffectAdapter adapter,
    Target target,
    Duration timeout,
    int concurrency,
    Optional<String> obstacle) {
  /**
   * How much longer than its time-out an attempt's lease lasts. It covers two commits, and clocks
   * that differ.
   */
  static final Duration LEASE_MARGIN = Duration.ofSeconds(5);

  private static final int DEFAULT_TIMEOUT_MS = 15_000;
  private static final int MAX_TIMEOUT_MS = 600_000;
  private static final int DEFAULT_CONCURRENCY = 8;
  private static final int MAX_CONCURRENCY = 64;

  static final Duration LONGEST_LEASE = LEASE_MARGIN.plusMillis(MAX_TIMEOUT_MS);

  static DeliveryRoute of(EffectAdapter adapter, Target target) {
    int timeoutMs = number(target, "timeoutMs", DEFAULT_TIMEOUT_MS);
    int concurrency = number(target, "concurrency", DEFAULT_CONCURRENCY);
    Optional<String> obstacle =
        adapter
            .obstacle(target)
            .map(target::redact)
            .or(() -> checkRange(target, "timeoutMs", timeoutMs, MAX_TIMEOUT_MS))
            .or(() -> checkRange(target, "concurrency", concurrency, MAX_CONCURRENCY));
    return new DeliveryRoute(adapter, target, Duration.ofMillis(timeoutMs), concurrency, obstacle);
  }

  Duration lease() {
    return timeout.plus(LEASE_MARGIN);
  }

  /** Returns 0, which is out of range, for a setting that is not a number. */
  private static int number(Target target, String setting, int byDefault) {
    return target
        .get(setting)
        .map(text -> text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0)
        .orElse(byDefault);
  }

  private static Optional<String> checkRange(Target target, String setting, int value, int most) {
    return value >= 1 && value <= most
        ? Optional.empty()
        : Optional.of(target.key(setting) + " must be a whole number from 1 to " + most + ".");
  }
}
