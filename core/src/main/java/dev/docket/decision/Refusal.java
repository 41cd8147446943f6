package dev.docket.decision;

import dev.docket.error.Problem;

/** Unwinds from the stage that said no. It never leaves the {@link Decider}. */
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
