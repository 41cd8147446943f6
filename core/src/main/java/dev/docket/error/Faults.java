package dev.docket.error;

import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns any failure into a safe problem. The cause stays in the server's log, under the problem's
 * {@code errorId}.
 */
public final class Faults {
  private static final Logger LOG = LoggerFactory.getLogger(Faults.class);

  private Faults() {}

  public static Problem problem(Throwable failure) {
    Throwable cause = unwrap(failure);
    if (cause instanceof RefusedException refused) {
      return refused.problem();
    }

    Problem problem =
        cause instanceof StoreUnavailableException
            ? ErrorCode.STORE_UNAVAILABLE
                .problem(
                    "The store is unavailable. Send the request again with the same idempotency key.")
                .withRemedies(List.of(Remedy.retry("Try again")))
            : ErrorCode.INTERNAL_ERROR.problem(
                "Docket could not finish the request. Its log has the cause under the errorId.");
    return logged(problem, cause);
  }

  /** Logs the cause, and returns the problem with the errorId that it can be found under. */
  public static Problem logged(Problem problem, Throwable cause) {
    String errorId = UUID.randomUUID().toString();
    LOG.error("{} errorId={}", problem.code(), errorId, cause);
    return problem.withMetadata("errorId", errorId);
  }

  /** The failure itself, without the wrappers that futures put around it. */
  public static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? unwrap(cause) : failure;
  }

  /** Waits for a future, and throws what it failed with as it was thrown. */
  public static <T> T await(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException wrapped) {
      throw unwrap(wrapped) instanceof RuntimeException cause ? cause : wrapped;
    }
  }
}
