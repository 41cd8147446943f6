package dev.docket.query;

import dev.docket.api.Query;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import java.util.concurrent.CompletableFuture;

/**
 * Answers a query, and then again whenever its answer has changed. The subscription is a live
 * object, so a caller on a bus sends {@link RunQuery} as a subscription query instead.
 */
public record WatchQuery(Actor actor, QueryRequest request) implements Query<WatchQuery.Opened> {
  /** The first answer, and the subscription to those that follow it. */
  public record Opened(QueryRecord answer, Subscription subscription) {}

  /** It holds nothing until it is started, and once started stays open until it is closed. */
  public interface Subscription extends AutoCloseable {
    /** Refuses with {@code OVERLOADED} past the limits on live queries. */
    void start(Listener listener);

    @Override
    void close();
  }

  /** Called on threads that all live queries share, so it must not block. */
  public interface Listener {
    /**
     * An answer that differs from the last in more than its position. The next waits for the
     * future, and is then the latest. If the future fails, the subscription is closed. If the
     * method throws a retryable refusal, it is called again later.
     */
    CompletableFuture<?> onAnswer(QueryRecord answer);

    /** The subscription has ended, because the query is now refused or Docket is stopping. */
    void onEnd(Problem problem);
  }
}
