package dev.docket.internal.admission.verifier.support;

/**
 * The step budget for verifying one graph. The protocol limits the cases of each condition, but not
 * the number of conditions or the width of types, so a small graph could otherwise hold a thread
 * for minutes. Work is counted, not timed, so that a graph gets the same verdict on every machine.
 */
public final class VerifierBudget {
  /** One step is about one operation on a machine word. */
  private static final long MAX_STEPS = 1L << 31;

  private static final int STEPS_PER_LOOKUP = 32;

  /** Ends a verification that has reached one of Docket's own limits. */
  public static final class Exhausted extends RuntimeException {
    public Exhausted(String limit) {
      super(limit, null, false, false);
    }
  }

  private long spent;

  public void chargeSteps(long count) {
    spent += count;
    if (spent > MAX_STEPS) {
      throw new Exhausted("the graph takes more than " + MAX_STEPS + " steps to verify");
    }
  }

  /** Charges for operations that hash, search or allocate. */
  public void chargeLookups(long count) {
    chargeSteps(count * STEPS_PER_LOOKUP);
  }
}
