package dev.docket.internal.action.execution;

import dev.docket.internal.support.RandomBytes;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.UUID;

/**
 * Ids for records, instances and effects: version 7 UUIDs, which sort by time and so keep indexes
 * compact.
 */
public final class TimeOrderedIds {
  private TimeOrderedIds() {}

  public static String next(Instant now) {
    ByteBuffer random = ByteBuffer.wrap(RandomBytes.take(2 * Long.BYTES));
    long high = now.toEpochMilli() << 16 | 0x7000 | (random.getLong() & 0xfff);
    return new UUID(high, random.getLong() >>> 2 | Long.MIN_VALUE).toString();
  }
}
