package dev.docket.error;

import org.jspecify.annotations.Nullable;

/**
 * A refusal, thrown when the answer's type cannot hold a problem. It signals no defect, so it has
 * no stack trace.
 */
public final class RefusedException extends RuntimeException {
  private final Problem problem;

  public RefusedException(Problem problem) {
    this(problem, null);
  }

  public RefusedException(Problem problem, @Nullable Throwable cause) {
    super(problem.message(), cause, false, false);
    this.problem = problem;
  }

  public Problem problem() {
    return problem;
  }
}
