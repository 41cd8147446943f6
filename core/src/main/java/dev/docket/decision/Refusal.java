package dev.docket.decision;

import dev.docket.error.Problem;

/**
 * Thrown by the stage that refuses a command. The {@link Decider} catches it, so it has no stack
 * trace.
 */
final class Refusal extends RuntimeException {
  private final Problem problem;

  Refusal(Problem problem, int command) {
    super(problem.code(), null, false, false);
    this.problem = problem.withDetail("command", command);
  }

  Problem problem() {
    return problem;
  }
}
