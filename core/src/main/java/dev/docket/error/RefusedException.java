package dev.docket.error;

/**
 * A refusal, thrown when the answer's type cannot hold a problem. It signals no defect, so it has
 * no stack trace.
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
