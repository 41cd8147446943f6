package dev.docket.http;

import dev.docket.identity.Actor;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.Meters;
import dev.docket.runtime.RateLimiter;
import dev.docket.writer.Shares;
import java.time.Duration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/**
 * Limits request threads, open streams and memory for bodies. Each is divided among tenants so that
 * one tenant cannot exhaust it.
 */
final class Capacity {
  private static final Duration MEMORY_PATIENCE = Duration.ofSeconds(10);

  /** A long string exists as bytes, characters, a string, its decoded form and an event. */
  private static final int COPIES = 6;

  private static final int BYTES_PER_TOKEN = 80;

  /** A WebSocket message reserves memory as it arrives, at about what the densest JSON needs. */
  private static final int BYTES_PER_MESSAGE_BYTE = 30;

  /** A response is held as Java values until it is sent, and a character may take two bytes. */
  private static final int BYTES_PER_ANSWER_BYTE = 3;

  /** Has the same limits as the request gateway, which a malformed request never reaches. */
  private final RateLimiter rates;

  private final Shares requests;
  private final Shares streams;
  private final Shares memory;

  /** A fifth of the threads is kept for health checks and refusals. The defaults are Tomcat's. */
  Capacity(DocketRuntime docket, Environment settings) {
    int threads = Binder.get(settings).bind("server.tomcat.threads.max", Integer.class).orElse(200);
    int connections =
        Binder.get(settings).bind("server.tomcat.max-connections", Integer.class).orElse(8_192);
    rates = new RateLimiter(docket.rateLimits());
    Meters meters = docket.meters();
    requests =
        meters.watch(
            "requests",
            new Shares(threads - threads / 5, "Too many requests are in flight. Try again."));
    streams =
        meters.watch(
            "streams",
            new Shares(
                connections < 0 ? Integer.MAX_VALUE : Math.max(1, connections / 4),
                "Too many WebSockets and event streams are open."));
    memory =
        meters.watch(
            "bodies",
            new Shares(
                Runtime.getRuntime().maxMemory() / 2,
                "Too many large requests are in flight. Try again."));
  }

  /**
   * Takes a thread slot until the request ends. It does not wait, since waiting holds a thread too.
   */
  void enter(Actor actor) {
    rates.admit(actor, 0);
    untilAnswered("thread", requests.take(actor.tenant(), 1, Duration.ZERO));
  }

  /** Holds memory for a body until the request's thread is done. */
  void reserveBody(Actor actor, long bytes) {
    rates.admitBytes(actor, bytes);
    long cost = bytes * COPIES + Math.min(bytes, JsonBodies.MAX_TOKENS) * BYTES_PER_TOKEN;
    untilAnswered("body", memory.take(actor.tenant(), cost, MEMORY_PATIENCE));
  }

  /**
   * Reserves memory for a long response until it is sent. Waiting would not free the response's
   * memory, so a request that is safe to repeat is refused at once. Any other may exceed the limit,
   * at the expense of later requests.
   */
  void reserveAnswer(Actor actor, long bytes, boolean repeatable) {
    long cost = bytes * BYTES_PER_ANSWER_BYTE;
    untilAnswered(
        "answer",
        repeatable
            ? memory.take(actor.tenant(), cost, Duration.ZERO)
            : memory.overdraw(actor.tenant(), cost));
  }

  /** Reserves memory for part of a WebSocket message. Run the result to release it. */
  Runnable reserveMessage(Actor actor, long bytes) {
    rates.admitBytes(actor, bytes);
    return memory.take(actor.tenant(), bytes * BYTES_PER_MESSAGE_BYTE, Duration.ZERO);
  }

  /** Takes a slot for a WebSocket or an event stream. Run the result to release it. */
  Runnable openStream(Actor actor) {
    return streams.take(actor.tenant(), 1, Duration.ZERO);
  }

  private static void untilAnswered(String what, Runnable giveBack) {
    RequestContextHolder.currentRequestAttributes()
        .registerDestructionCallback(
            Capacity.class.getName() + what, giveBack, RequestAttributes.SCOPE_REQUEST);
  }
}
