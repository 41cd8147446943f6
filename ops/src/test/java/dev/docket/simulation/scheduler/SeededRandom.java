package dev.docket.simulation.scheduler;

import java.security.SecureRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;

/** The JDK's sources of randomness. An instance is made in place of a {@link SecureRandom}. */
@SuppressWarnings("serial")
public final class SeededRandom extends SecureRandom {
  @Override
  public void nextBytes(byte[] bytes) {
    source().nextBytes(bytes);
  }

  @Replaces(UUID.class)
  public static UUID randomUUID() {
    return new UUID(
        source().nextLong() & ~0xf000L | 0x4000L, source().nextLong() >>> 2 | Long.MIN_VALUE);
  }

  @Replaces(ThreadLocalRandom.class)
  public static void nextBytes(ThreadLocalRandom unused, byte[] bytes) {
    source().nextBytes(bytes);
  }

  @Replaces(ThreadLocalRandom.class)
  public static int nextInt(ThreadLocalRandom unused) {
    return source().nextInt();
  }

  @Replaces(ThreadLocalRandom.class)
  public static int nextInt(ThreadLocalRandom unused, int origin, int bound) {
    return source().nextInt(origin, bound);
  }

  @Replaces(ThreadLocalRandom.class)
  public static long nextLong(ThreadLocalRandom unused, long bound) {
    return source().nextLong(bound);
  }

  @Replaces(ThreadLocalRandom.class)
  public static double nextDouble(ThreadLocalRandom unused, double bound) {
    return source().nextDouble(bound);
  }

  private static RandomGenerator source() {
    SimulatedThread self = SimulatedThread.current();
    return self == null ? ThreadLocalRandom.current() : self.scheduler.entropy;
  }
}
