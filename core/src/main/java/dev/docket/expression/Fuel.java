package dev.docket.expression;

/**
 * Bounds the work of expressions by counting steps rather than time, so that a replay runs out
 * where the original did.
 */
public final class Fuel {
  private long steps;

  public Fuel(long steps) {
    this.steps = steps;
  }

  public void burn(long cost) {
    steps -= cost;
    if (steps < 0) {
      throw new Exhausted();
    }
  }

  /** No steps are left. */
  public static final class Exhausted extends RuntimeException {
    private Exhausted() {
      super("The expressions' budget is spent", null, false, false);
    }
  }
}
