package dev.docket.internal.demo;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Runs behind the real time while a sample's past is entered. */
final class LaggingClock extends Clock {
  private volatile Duration lag;

  LaggingClock(Duration lag) {
    this.lag = lag;
  }

  /** Never moves back, nor ahead of the real time. */
  void advanceTo(Instant instant) {
    Duration shorter = Duration.between(instant, Instant.now());
    if (shorter.compareTo(lag) < 0) {
      lag = shorter.isNegative() ? Duration.ZERO : shorter;
    }
  }

  void catchUp() {
    lag = Duration.ZERO;
  }

  @Override
  public Instant instant() {
    return Instant.now().minus(lag);
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException("A program's own timeZone gives its dates.");
  }
}
