package dev.docket.simulation.scheduler;

import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;

/** The JDK's clocks. They stand still while a thread runs. */
public final class VirtualTime {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private VirtualTime() {}

  @Replaces(System.class)
  public static long nanoTime() {
    SimulatedThread self = SimulatedThread.current();
    return self == null ? System.nanoTime() : self.scheduler.nowNanos;
  }

  @Replaces(System.class)
  public static long currentTimeMillis() {
    return now().toEpochMilli();
  }

  @Replaces(Instant.class)
  public static Instant now() {
    SimulatedThread self = SimulatedThread.current();
    return self == null ? Instant.now() : START.plusNanos(self.scheduler.nowNanos);
  }

  @Replaces(Clock.class)
  public static Clock systemUTC() {
    InstantSource source = VirtualTime::now;
    return source.withZone(ZoneOffset.UTC);
  }
}
