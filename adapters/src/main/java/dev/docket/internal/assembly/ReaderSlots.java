package dev.docket.internal.assembly;

import dev.docket.api.Docket;
import dev.docket.api.Query;
import dev.docket.api.Request;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.projection.engine.QueryPermit;
import dev.docket.internal.support.TenantLimiter;
import dev.docket.internal.transport.CapacityMeters;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Limits the queries that run on one log at a time, and divides them among its tenants. */
final class ReaderSlots {

  /** A page of long texts takes about a quarter of this while it is read. */
  private static final long HEAP_BYTES_PER_QUERY = 64 << 20;

  private static final Duration WAIT = Duration.ofSeconds(5);

  private final TenantLimiter slots;

  ReaderSlots(CapacityMeters meters, LogShare share) {
    // Two in seven connections are left to effects and watches, which read too.
    int connections = share.readConnections() - share.readConnections() * 2 / 7;
    long queries = Math.max(2, Math.min(connections, share.heapBytes() / HEAP_BYTES_PER_QUERY));
    slots = meters.limiter("readers", queries, "Too many queries are running. Try again.");
  }

  /** A query runs on the calling thread, so its slot is released when the router returns. */
  <R> CompletableFuture<R> submit(Request<R> request, Docket router) {
    Actor actor = request.actor();
    if (actor == null || !(request instanceof Query)) {
      return router.submit(request);
    }
    try {
      return QueryPermit.hold(
          () -> slots.acquire(actor.tenant(), 1, WAIT), () -> router.submit(request));
    } catch (RefusedException overloaded) {
      return CompletableFuture.failedFuture(overloaded);
    }
  }
}
