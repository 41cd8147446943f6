package dev.docket.internal.store;

import java.nio.ByteBuffer;

/** Unsigned numbers of varying length, with seven bits in each byte and the lowest first. */
final class Leb128 {
  static final int MAX_BYTES = 10;

  private Leb128() {}

  static void put(ByteBuffer out, long number) {
    long left = number;
    for (; (left & ~0x7fL) != 0; left >>>= 7) {
      out.put((byte) (left | 0x80));
    }
    out.put((byte) left);
  }

  /** Throws {@link IllegalArgumentException} if the number is too long. */
  static long get(ByteBuffer in) {
    long number = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = in.get();
      number |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return number;
      }
    }
    throw new IllegalArgumentException("A number has more than 64 bits");
  }
}
