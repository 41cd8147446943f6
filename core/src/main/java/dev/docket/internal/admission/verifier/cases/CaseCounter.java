package dev.docket.internal.admission.verifier.cases;

import dev.docket.internal.admission.verifier.support.VerifierBudget;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A counter for each case, stored as one bit set for each binary digit, so that 64 counters are
 * incremented at a time.
 */
public final class CaseCounter {
  private final int cases;
  private final VerifierBudget budget;
  private final List<BitSet> digits = new ArrayList<>();

  CaseCounter(int cases, VerifierBudget budget) {
    this.cases = cases;
    this.budget = budget;
  }

  public CaseCounter copy() {
    var copy = new CaseCounter(cases, budget);
    digits.forEach(digit -> copy.digits.add(BitSets.copy(digit)));
    charge(digits.size());
    return copy;
  }

  /** Adds one in each of these cases. */
  public void add(BitSet where) {
    BitSet carry = where;
    for (int i = 0; !carry.isEmpty(); i++) {
      if (i == digits.size()) {
        digits.add(new BitSet(cases));
      }
      BitSet next = BitSets.intersection(digits.get(i), carry);
      digits.get(i).xor(carry);
      carry = next;
      charge(2);
    }
  }

  public BitSet atLeast(long count) {
    if (count <= 0 || count >= 1L << digits.size()) {
      return BitSets.allBelow(count <= 0 ? cases : 0);
    }
    BitSet enough = BitSets.allBelow(cases);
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
    budget.chargeSteps((long) passes * (cases / Long.SIZE + 8));
  }
}
