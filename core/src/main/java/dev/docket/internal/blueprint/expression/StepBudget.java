package dev.docket.internal.blueprint.expression;

import com.google.re2j.Pattern;
import java.util.HashMap;
import java.util.Map;

/**
 * Bounds the work of expressions by counting steps rather than time, so that a replay runs out
 * where the original did. What a step costs is therefore part of the language version.
 */
public final class StepBudget {
  private long steps;
  private final Map<String, Pattern> patterns = new HashMap<>();

  public StepBudget(long steps) {
    this.steps = steps;
  }

  public void spend(long cost) {
    steps -= cost;
    if (steps < 0) {
      throw new Exhausted();
    }
  }

  /** The patterns whose compilation this budget has already been charged for. */
  Map<String, Pattern> patterns() {
    return patterns;
  }

  /** No steps are left. */
  public static final class Exhausted extends RuntimeException {
    private Exhausted() {
      super("The expressions' budget is spent", null, false, false);
    }
  }
}
