package dev.docket.internal.admission.verifier.cases;

import java.util.HashMap;
import java.util.Map;

/** Gives each distinct pair of row numbers a number of its own. The pair of zeros gets zero. */
final class PairNumbering {
  private final Map<Long, Integer> numbers = new HashMap<>(Map.of(0L, 0));

  int of(int first, int second) {
    return numbers.computeIfAbsent(
        (long) first * CaseTable.TOO_MANY + second, unseen -> numbers.size());
  }
}
