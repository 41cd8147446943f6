package dev.docket.simulation;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;

/** The nodes' time of day. It runs as time passes, and can be set forward. */
final class WallClock implements InstantSource {
  private final long startNanos = System.nanoTime();
  private Instant start = Instant.parse("2030-01-01T01:00:00Z");

  @Override
  public synchronized Instant instant() {
    return start.plusNanos(System.nanoTime() - startNanos).truncatedTo(ChronoUnit.MICROS);
  }

  synchronized void advance(Duration time) {
    start = start.plus(time);
  }

  synchronized void advanceTo(Instant later) {
    Duration time = Duration.between(instant(), later);
    advance(time.isNegative() ? Duration.ZERO : time);
  }

  Instant nextMidnight() {
    return instant().truncatedTo(ChronoUnit.DAYS).plus(1, ChronoUnit.DAYS);
  }
}
