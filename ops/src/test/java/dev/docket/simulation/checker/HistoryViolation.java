package dev.docket.simulation.checker;

import java.util.Arrays;
import java.util.stream.Collectors;

/** Thrown for a history that breaks one of Docket's guarantees. */
public final class HistoryViolation extends AssertionError {
  public HistoryViolation(String what, Object... evidence) {
    super(
        what + Arrays.stream(evidence).map(item -> "\n    " + item).collect(Collectors.joining()));
  }

  static void unless(boolean holds, String what, Object... evidence) {
    if (!holds) {
      throw new HistoryViolation(what, evidence);
    }
  }
}
