package dev.docket.error;

/**
 * Carries a problem out of a call whose answer has no place for one. It is no fault, so it has no
 * stack.
 */
public final class RefusedException extends RuntimeException {
  private final Problem problem;

  public RefusedException(Problem problem) {
    super(problem.message(), null, false, false);
    this.problem = problem;
  }

  public Problem problem() {
    return problem;
  }
}
