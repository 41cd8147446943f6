package dev.docket.internal.assembly;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.api.Request;
import dev.docket.bulk.JobStart;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.JsonWeight;
import dev.docket.internal.support.Correlation;
import dev.docket.internal.transport.RateLimiter;
import dev.docket.internal.transport.Tracing;
import dev.docket.runtime.RateLimits;
import io.micrometer.common.KeyValues;
import java.util.concurrent.CompletableFuture;

/**
 * The entry point of every request, whatever its transport. It applies the caller's rate limit,
 * sets the correlation id for logging, and records the meters and the span.
 */
final class RequestGateway implements Docket {
  private final Docket router;
  private final RequestMeters requests;
  private final RateLimiter rateLimiter;
  private final Tracing tracing;

  RequestGateway(Docket router, RequestMeters requests, RateLimits limits, Tracing tracing) {
    this.tracing = tracing;
    rateLimiter = new RateLimiter(limits);
    this.router = router;
    this.requests = requests;
  }

  @Override
  public <R> CompletableFuture<R> submit(Request<R> request) {
    long arrivedNanos = System.nanoTime();
    String correlationId =
        request instanceof ExecuteActions execute
            ? execute.request().lineage().correlationId()
            : null;
    return Correlation.during(correlationId, () -> traced(request))
        .whenComplete(
            (answer, failure) ->
                requests.record(request, answer, failure, System.nanoTime() - arrivedNanos));
  }

  /** The record or job keeps the span's id, so that its effects and events continue the trace. */
  @SuppressWarnings("unchecked") // The copy is a request of the same class.
  private <R> CompletableFuture<R> traced(Request<R> request) {
    if (tracing.isOn() && request instanceof JobStart start) {
      Tracing.Span span = tracing.start("docket.job", start.traceparent(), KeyValues::empty);
      return admitAndRoute((Request<R>) start.withTraceparent(span.traceparent()))
          .whenComplete((answer, failure) -> span.end(RequestMeters.outcome(answer, failure)));
    }
    if (!tracing.isOn() || !(request instanceof ExecuteActions execute)) {
      return admitAndRoute(request);
    }
    ActionRequest sent = execute.request();
    Tracing.Span span =
        tracing.start(
            "docket.execute",
            sent.lineage().traceparent(),
            () -> KeyValues.of("docket.action", requests.action(execute)));
    var lineage = new ActionRequest.Lineage(null, null, span.traceparent()).orElse(sent.lineage());
    return admitAndRoute(
            (Request<R>) new ExecuteActions(execute.actor(), sent.withLineage(lineage)))
        .whenComplete(
            (answer, failure) -> {
              if (answer instanceof ActionRecord record) {
                span.observation().highCardinalityKeyValue("docket.record.id", record.recordId());
              }
              span.end(RequestMeters.outcome(answer, failure));
            });
  }

  private <R> CompletableFuture<R> admitAndRoute(Request<R> request) {
    Actor actor = request.actor();
    if (actor == null) {
      return router.submit(request);
    }
    try {
      rateLimiter.admit(actor, request instanceof ExecuteActions execute ? bytes(execute) : 0);
      return router.submit(request);
    } catch (RefusedException overloaded) {
      return CompletableFuture.failedFuture(overloaded);
    }
  }

  /** Estimates how many bytes the request may add to the log. */
  private static long bytes(ExecuteActions execute) {
    long bytes = 0;
    for (ActionCommand command : execute.request().commands()) {
      bytes += JsonWeight.of(Json.tree(command.payload()));
      for (ActionCommand.Attachment document : command.evidence().values()) {
        bytes += document.base64().length();
      }
    }
    return bytes;
  }
}
