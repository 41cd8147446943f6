package dev.docket.internal.support;

import java.nio.ByteBuffer;
import java.security.SecureRandom;

/**
 * Unpredictable bytes for ids and salts. Each call of the generator costs far more than the few
 * bytes that one of these needs, so a thread draws many at a time.
 */
public final class RandomBytes {
  private static final int POOL_BYTES = 512;
  private static final SecureRandom GENERATOR = new SecureRandom();
  private static final ThreadLocal<ByteBuffer> POOL =
      ThreadLocal.withInitial(() -> ByteBuffer.allocate(0));

  private RandomBytes() {}

  /** The count is at most {@value #POOL_BYTES}. */
  public static byte[] take(int count) {
    if (POOL.get().remaining() < count) {
      byte[] fresh = new byte[POOL_BYTES];
      GENERATOR.nextBytes(fresh);
      POOL.set(ByteBuffer.wrap(fresh));
    }
    byte[] bytes = new byte[count];
    POOL.get().get(bytes);
    return bytes;
  }
}
