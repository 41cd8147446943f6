package dev.docket.internal.support;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.error.Remedy;
import dev.docket.error.StoreUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns any failure into a problem that is safe to show to a caller. The cause goes only to the
 * server's log, under the problem's {@code errorId}.
 */
public final class Faults {
  private static final Logger LOG = LoggerFactory.getLogger(Faults.class);

  /** A failure that lasts, such as an outage, is logged once in this long. */
  private static final Duration REPEAT_INTERVAL = Duration.ofMinutes(1);

  private static final int MAX_CAUSES = 16;

  /** The errorId under which each kind of lasting failure was last logged. */
  private static final Cache<List<?>, String> RECENT =
      Caffeine.newBuilder()
          .expireAfterWrite(REPEAT_INTERVAL)
          .maximumSize(1_000)
          .executor(Runnable::run)
          .build();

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
                    causes(cause)
                        .filter(OutdatedNodeException.class::isInstance)
                        .map(Throwable::getMessage)
                        .findFirst()
                        .orElse(
                            "The store is unavailable. Send the request again with the same idempotency key."))
                .withRemedies(List.of(Remedy.retry("Try again")))
            : ErrorCode.INTERNAL_ERROR.problem(
                "Docket could not finish the request. Its log has the cause under the errorId.");
    return logged(problem, cause);
  }

  /**
   * Logs the cause, and returns the problem with the errorId that it can be found under. Requests
   * that meet the same outage share one entry and its id.
   */
  public static Problem logged(Problem problem, Throwable cause) {
    boolean outage = cause instanceof StoreUnavailableException;
    String errorId = outage ? logOnce(problem.code(), cause) : log(problem.code(), cause);
    return problem.withMetadata("errorId", errorId);
  }

  /**
   * Logs a failure of background work, which has no caller to tell and will be tried again. {@code
   * what} is fixed text.
   */
  public static void report(String what, Throwable failure) {
    logOnce(what, unwrap(failure));
  }

  /**
   * Wraps periodic work so that failures are logged and not thrown. A scheduled executor silently
   * cancels a task that throws.
   */
  public static Runnable reporting(String what, Runnable work) {
    return () -> {
      try {
        work.run();
      } catch (RuntimeException | Error failure) {
        try {
          report(what, failure);
        } catch (OutOfMemoryError noRoomToLog) {
          // The next round logs it, if it lasts.
        }
      }
    };
  }

  private static String logOnce(String what, Throwable failure) {
    List<?> causes = causes(failure).map(Throwable::getClass).toList();
    return RECENT.get(List.of(what, causes), kind -> log(what, failure));
  }

  private static String log(String what, Throwable cause) {
    String errorId = UUID.randomUUID().toString();
    LOG.error("{} errorId={}", what, errorId, cause);
    return errorId;
  }

  /** A failure and its causes. The chain is cut short, since it may be circular. */
  public static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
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
