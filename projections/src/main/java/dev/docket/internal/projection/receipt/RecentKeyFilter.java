package dev.docket.internal.projection.receipt;

import dev.docket.internal.log.ReceiptKey;
import java.util.HexFormat;

/**
 * An approximate set of the idempotency keys that were used recently, and so may be retried. It
 * stores 32 bits of each, so it can give a false positive.
 */
final class RecentKeyFilter {
  /** The filter remembers at least this many keys, and at most twice as many. */
  static final int GENERATION = 1 << 17;

  private static final int TABLE_SIZE = 2 * GENERATION;

  /**
   * Open addressing, in which zero is free. Most projectors see no key, so the arrays start empty.
   */
  private int[] younger = {};

  private int[] older = {};
  private int added = GENERATION;

  void add(ReceiptKey key) {
    if (added == GENERATION) {
      older = younger;
      younger = new int[TABLE_SIZE];
      added = 0;
    }
    younger[indexOf(younger, key)] = fingerprint(key);
    added++;
  }

  boolean mightContain(ReceiptKey key) {
    return contains(younger, key) || contains(older, key);
  }

  private static boolean contains(int[] fingerprints, ReceiptKey key) {
    return fingerprints.length > 0 && fingerprints[indexOf(fingerprints, key)] != 0;
  }

  /** The index at which the key's fingerprint is, or would go. */
  private static int indexOf(int[] fingerprints, ReceiptKey key) {
    int sought = fingerprint(key);
    int index = HexFormat.fromHexDigits(key.digest(), 8, 15) % TABLE_SIZE;
    while (fingerprints[index] != 0 && fingerprints[index] != sought) {
      index = (index + 1) % TABLE_SIZE;
    }
    return index;
  }

  private static int fingerprint(ReceiptKey key) {
    return HexFormat.fromHexDigits(key.digest(), 0, 8) | 1;
  }
}
