package dev.docket.receipts;

import dev.docket.receipt.ReceiptSlot;
import java.util.HexFormat;

/**
 * An approximate set of the idempotency keys that were used recently, and so may be retried. It
 * stores 32 bits of each, so it can give a false positive.
 */
final class RecentSlots {
  /** The filter remembers at least this many keys, and at most twice as many. */
  static final int GENERATION = 1 << 17;

  private static final int PLACES = 2 * GENERATION;

  /**
   * Open addressing, in which zero is free. Most projectors see no key, so the arrays start empty.
   */
  private int[] younger = {};

  private int[] older = {};
  private int added = GENERATION;

  void add(ReceiptSlot slot) {
    if (added == GENERATION) {
      older = younger;
      younger = new int[PLACES];
      added = 0;
    }
    younger[place(younger, slot)] = mark(slot);
    added++;
  }

  boolean mayHold(ReceiptSlot slot) {
    return holds(younger, slot) || holds(older, slot);
  }

  private static boolean holds(int[] marks, ReceiptSlot slot) {
    return marks.length > 0 && marks[place(marks, slot)] != 0;
  }

  /** The index at which the key's fingerprint is, or would go. */
  private static int place(int[] marks, ReceiptSlot slot) {
    int mark = mark(slot);
    int place = HexFormat.fromHexDigits(slot.digest(), 8, 15) % PLACES;
    while (marks[place] != 0 && marks[place] != mark) {
      place = (place + 1) % PLACES;
    }
    return place;
  }

  private static int mark(ReceiptSlot slot) {
    return HexFormat.fromHexDigits(slot.digest(), 0, 8) | 1;
  }
}
