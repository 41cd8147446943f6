package dev.docket.internal.web.http;

import dev.docket.identity.Actor;
import dev.docket.internal.routing.LogNames;
import dev.docket.internal.support.TenantLimiter;
import dev.docket.internal.transport.CapacityMeters;
import dev.docket.internal.transport.RateLimiter;
import dev.docket.runtime.RateLimits;
import java.time.Duration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/**
 * Limits request threads, open streams and memory for bodies. Each is divided among tenants so that
 * one tenant cannot exhaust it.
 */
public final class ServerCapacity {
  private static final Duration MEMORY_WAIT = Duration.ofSeconds(10);

  /** A long string exists as bytes, characters, a string, its decoded form and an event. */
  private static final int COPIES = 6;

  private static final int BYTES_PER_TOKEN = 80;

  /** A WebSocket message reserves memory as it arrives, at about what the densest JSON needs. */
  private static final int BYTES_PER_MESSAGE_BYTE = 30;

  /** A response is held as Java values until it is sent, and a character may take two bytes. */
  private static final int BYTES_PER_RESPONSE_BYTE = 3;

  /** Has the same limits as the request gateway, which a malformed request never reaches. */
  private final RateLimiter rateLimiter;

  private final TenantLimiter requests;

  /**
   * The same threads, divided among logs, so that the tenants of one that hangs cannot take them
   * all. A log may hold fifteen sixteenths, which is more than one tenant may.
   */
  private final TenantLimiter requestsByLog;

  private final LogNames logs;
  private final TenantLimiter streams;
  private final TenantLimiter memory;

  /** A fifth of the threads is kept for health checks and refusals. The defaults are Tomcat's. */
  ServerCapacity(
      RateLimits rateLimits, CapacityMeters meters, LogNames logs, Environment settings) {
    this.logs = logs;
    int threads = Binder.get(settings).bind("server.tomcat.threads.max", Integer.class).orElse(200);
    int connections =
        Binder.get(settings).bind("server.tomcat.max-connections", Integer.class).orElse(8_192);
    rateLimiter = new RateLimiter(rateLimits);

    int maxRequests = threads - threads / 5;
    int maxStreams = connections < 0 ? Integer.MAX_VALUE : Math.max(1, connections / 4);
    long maxBytes = Runtime.getRuntime().maxMemory() / 4;
    requests =
        meters.limiter("requests", maxRequests, "Too many requests are in flight. Try again.");
    requestsByLog =
        new TenantLimiter(
            maxRequests * 15L / 14, "Too many requests wait for this tenant's log. Try again.");
    streams =
        meters.limiter("streams", maxStreams, "Too many WebSockets and event streams are open.");
    memory =
        meters.limiter("bodies", maxBytes, "Too many large requests are in flight. Try again.");
  }

  /**
   * Takes a thread slot until the request ends. It does not wait, since waiting holds a thread too.
   */
  void admitRequest(Actor actor) {
    rateLimiter.admit(actor, 0);
    releaseAfterRequest("thread", requests.acquire(actor.tenant(), 1, Duration.ZERO));
    logs.likelyName(actor.tenant())
        .ifPresent(log -> releaseAfterRequest("log", requestsByLog.acquire(log, 1, Duration.ZERO)));
  }

  /** Holds memory for a body until the request's thread is done. */
  void reserveBody(Actor actor, long bytes) {
    rateLimiter.admitBytes(actor, bytes);
    long cost = bytes * COPIES + Math.min(bytes, JsonBodyParser.MAX_TOKENS) * BYTES_PER_TOKEN;
    releaseAfterRequest("body", memory.acquire(actor.tenant(), cost, MEMORY_WAIT));
  }

  /**
   * Reserves memory for a long response until it is sent. Waiting would not free the response's
   * memory, so a request that is safe to repeat is refused at once. Any other may exceed the limit,
   * at the expense of later requests.
   */
  void reserveResponse(Actor actor, long bytes, boolean repeatable) {
    long cost = bytes * BYTES_PER_RESPONSE_BYTE;
    releaseAfterRequest(
        "answer",
        repeatable
            ? memory.acquire(actor.tenant(), cost, Duration.ZERO)
            : memory.forceAcquire(actor.tenant(), cost));
  }

  /** Reserves memory for part of a WebSocket message. Run the result to release it. */
  public Runnable reserveMessage(Actor actor, long bytes) {
    rateLimiter.admitBytes(actor, bytes);
    return memory.acquire(actor.tenant(), bytes * BYTES_PER_MESSAGE_BYTE, Duration.ZERO);
  }

  /** Reserves memory for an event that waits for its client. Run the result to release it. */
  public Runnable reserveEvent(Actor actor, long bytes) {
    return memory.acquire(actor.tenant(), bytes * BYTES_PER_RESPONSE_BYTE, Duration.ZERO);
  }

  /** Takes a slot for a WebSocket or an event stream. Run the result to release it. */
  public Runnable reserveStream(Actor actor) {
    return streams.acquire(actor.tenant(), 1, Duration.ZERO);
  }

  private static void releaseAfterRequest(String what, Runnable release) {
    RequestContextHolder.currentRequestAttributes()
        .registerDestructionCallback(
            ServerCapacity.class.getName() + what, release, RequestAttributes.SCOPE_REQUEST);
  }
}
