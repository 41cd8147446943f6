package dev.docket.runtime;

import dev.docket.action.ActionCommand;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.api.Query;
import dev.docket.api.Request;
import dev.docket.error.Correlation;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.json.Weight;
import dev.docket.readmodel.QuerySlot;
import dev.docket.writer.Shares;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * The entry point of every request, whatever its transport. It applies the caller's rate limit and
 * the limit on concurrent queries, sets the correlation id for logging, and records the meters.
 */
final class Reception implements Docket {
  /** Fewer than the readers' pool holds, since effects and watches read too. */
  private static final int QUERIES_AT_ONCE = 10;

  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Docket router;
  private final RequestMeters requests;
  private final Shares readers;
  private final RateLimiter rates;

  Reception(Docket router, Meters meters, RequestMeters requests, RateLimits limits) {
    rates = new RateLimiter(limits);
    this.router = router;
    this.requests = requests;
    readers =
        meters.watch(
            "readers", new Shares(QUERIES_AT_ONCE, "Too many queries are running. Try again."));
  }

  @Override
  public <R> CompletableFuture<R> submit(Request<R> request) {
    long arrivedNanos = System.nanoTime();
    String correlationId =
        request instanceof ExecuteActions execute
            ? execute.request().lineage().correlationId()
            : null;
    return Correlation.during(correlationId, () -> inTurn(request))
        .whenComplete(
            (answer, failure) ->
                requests.ended(request, answer, failure, System.nanoTime() - arrivedNanos));
  }

  /** A query runs on the calling thread, so its reader slot is released when the router returns. */
  private <R> CompletableFuture<R> inTurn(Request<R> request) {
    Actor actor = request.actor();
    if (actor == null) {
      return router.submit(request);
    }
    try {
      rates.admit(actor, request instanceof ExecuteActions execute ? bytes(execute) : 0);
      return request instanceof Query
          ? QuerySlot.hold(
              () -> readers.take(actor.tenant(), 1, PATIENCE), () -> router.submit(request))
          : router.submit(request);
    } catch (RefusedException overloaded) {
      return CompletableFuture.failedFuture(overloaded);
    }
  }

  /** Estimates how many bytes the request may add to the log. */
  private static long bytes(ExecuteActions execute) {
    long bytes = 0;
    for (ActionCommand command : execute.request().commands()) {
      bytes += Weight.of(command.payload());
      for (ActionCommand.Attachment document : command.evidence().values()) {
        bytes += document.base64().length();
      }
    }
    return bytes;
  }
}
