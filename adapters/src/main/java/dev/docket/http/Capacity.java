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

/** What the server has only so much of, each shared among tenants so that none can take it all. */
final class Capacity {
  private static final Duration MEMORY_PATIENCE = Duration.ofSeconds(10);

  /** A long string exists as bytes, characters, a string, its decoded form and an event. */
  private static final int COPIES = 6;

  private static final int BYTES_PER_TOKEN = 80;

  /** A message is paid for as it arrives, at a rate that the densest JSON stays near. */
  private static final int BYTES_PER_MESSAGE_BYTE = 30;

  /** An answer is held as values, whose characters may take two bytes, until it has been sent. */
  private static final int BYTES_PER_ANSWER_BYTE = 3;

  /** The same limits as behind it, since a request that is malformed never gets that far. */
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

  /** Holds a place until the request's thread is done. To wait for one would hold a thread too. */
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
   * Holds memory for a long answer until it is sent. To wait would hold it just the same, so one
   * that can be asked for again is refused at once. Any other is counted against those that follow.
   */
  void reserveAnswer(Actor actor, long bytes, boolean repeatable) {
    long cost = bytes * BYTES_PER_ANSWER_BYTE;
    untilAnswered(
        "answer",
        repeatable
            ? memory.take(actor.tenant(), cost, Duration.ZERO)
            : memory.overdraw(actor.tenant(), cost));
  }

  /** Takes memory for a part of a WebSocket's message, and returns what gives it back. */
  Runnable reserveMessage(Actor actor, long bytes) {
    rates.admitBytes(actor, bytes);
    return memory.take(actor.tenant(), bytes * BYTES_PER_MESSAGE_BYTE, Duration.ZERO);
  }

  /** Takes a place for a WebSocket or an event stream, and returns what gives it back. */
  Runnable openStream(Actor actor) {
    return streams.take(actor.tenant(), 1, Duration.ZERO);
  }

  private static void untilAnswered(String what, Runnable giveBack) {
    RequestContextHolder.currentRequestAttributes()
        .registerDestructionCallback(
            Capacity.class.getName() + what, giveBack, RequestAttributes.SCOPE_REQUEST);
  }
}
