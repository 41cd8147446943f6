package dev.docket.internal.action.decision.context;

import dev.docket.error.Problem;
import dev.docket.internal.action.decision.pipeline.Decider;

/**
 * Thrown by the stage that refuses a command. The {@link Decider} catches it, so it has no stack
 * trace.
 */
public final class StageRefusal extends RuntimeException {
  private final Problem problem;

  public StageRefusal(Problem problem, int command) {
    super(problem.code(), null, false, false);
    this.problem = problem.withDetail("command", command);
  }

  public Problem problem() {
    return problem;
  }
}
