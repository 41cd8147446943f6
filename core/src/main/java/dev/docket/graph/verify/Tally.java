package dev.docket.graph.verify;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A counter for each case, stored as one bit set for each binary digit, so that 64 counters are
 * incremented at a time.
 */
final class Tally {
  private final int cases;
  private final Budget budget;
  private final List<BitSet> digits = new ArrayList<>();

  Tally(int cases, Budget budget) {
    this.cases = cases;
    this.budget = budget;
  }

  Tally copy() {
    var copy = new Tally(cases, budget);
    digits.forEach(digit -> copy.digits.add(Bits.copy(digit)));
    charge(digits.size());
    return copy;
  }

  /** Adds one in each of these cases. */
  void add(BitSet where) {
    BitSet carry = where;
    for (int i = 0; !carry.isEmpty(); i++) {
      if (i == digits.size()) {
        digits.add(new BitSet(cases));
      }
      BitSet next = Bits.common(digits.get(i), carry);
      digits.get(i).xor(carry);
      carry = next;
      charge(2);
    }
  }

  BitSet atLeast(long count) {
    if (count <= 0 || count >= 1L << digits.size()) {
      return Bits.upTo(count <= 0 ? cases : 0);
    }
    BitSet enough = Bits.upTo(cases);
    for (int i = 0; i < digits.size(); i++) {
      if (((count >> i) & 1) == 1) {
        enough.and(digits.get(i));
      } else {
        enough.or(digits.get(i));
      }
    }
    charge(digits.size());
    return enough;
  }

  private void charge(int passes) {
    budget.steps((long) passes * (cases / Long.SIZE + 8));
  }
}
