package dev.docket.internal.action.execution;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.UUID;

/**
 * Ids for records, instances and effects: version 7 UUIDs, which sort by time and so keep indexes
 * compact.
 */
public final class TimeOrderedIds {
  private static final SecureRandom RANDOM = new SecureRandom();

  private TimeOrderedIds() {}

  public static String next(Instant now) {
    byte[] bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    ByteBuffer random = ByteBuffer.wrap(bytes);
    long high = now.toEpochMilli() << 16 | 0x7000 | (random.getLong() & 0xfff);
    return new UUID(high, random.getLong() >>> 2 | Long.MIN_VALUE).toString();
  }
}
