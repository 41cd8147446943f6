package dev.docket.internal.transport;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.error.Remedy;
import dev.docket.identity.Actor;
import dev.docket.internal.support.LruMap;
import dev.docket.runtime.RateLimits;
import dev.docket.runtime.RateLimits.Rate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Enforces {@link RateLimits} for each actor and each tenant. A request of any size is admitted
 * while some allowance is left, and later requests wait until the excess has been paid off. A
 * refused request uses no allowance.
 */
public final class RateLimiter {
  /** The problem's detail that says when to send again. */
  public static final String RETRY_AFTER_MS = "retryAfterMs";

  /**
   * The most actors, and the most tenants, tracked. An evicted one restarts with a full allowance.
   */
  static final int MAX_TRACKED = 10_000;

  private static final long SECOND_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final RateLimits limits;
  private final LongSupplier nanoTime;

  private final Map<ActorKey, Allowance> actors = new LruMap<>(MAX_TRACKED);

  private final Map<String, Allowance> tenants = new LruMap<>(MAX_TRACKED);

  private record ActorKey(String tenant, String id) {}

  /** When the requests and the bytes sent so far will have been paid for, at the rate. */
  private static final class Allowance {
    private final Rate rate;
    private long requestsPaidNanos;
    private long bytesPaidNanos;

    Allowance(Rate rate, long now) {
      this.rate = rate;
      requestsPaidNanos = now;
      bytesPaidNanos = now;
    }

    /** How long until another request may come, if that is more than zero. */
    long waitNanos(long requests, long now) {
      long owed =
          Math.max(
              requestsPaidNanos - now + requests * SECOND_NANOS / rate.requests(),
              bytesPaidNanos - now);
      return owed - SECOND_NANOS;
    }

    void spend(long requests, long bytes, long now) {
      requestsPaidNanos =
          now + Math.max(0, requestsPaidNanos - now) + requests * SECOND_NANOS / rate.requests();
      bytesPaidNanos =
          now + Math.max(0, bytesPaidNanos - now) + (long) (1e9 * bytes / rate.bytes());
    }
  }

  public RateLimiter(RateLimits limits) {
    this(limits, System::nanoTime);
  }

  RateLimiter(RateLimits limits, LongSupplier nanoTime) {
    this.limits = limits;
    this.nanoTime = nanoTime;
  }

  /** Counts a request, or refuses it with {@code OVERLOADED}. */
  public void admit(Actor actor, long bytes) {
    admit(actor, 1, bytes);
  }

  /** As {@link #admit}, for bytes whose request is counted apart. */
  public void admitBytes(Actor actor, long bytes) {
    admit(actor, 0, bytes);
  }

  private void admit(Actor actor, int requests, long bytes) {
    long actorWait;
    long tenantWait;
    synchronized (this) {
      long now = nanoTime.getAsLong();
      var key = new ActorKey(actor.tenant(), actor.id());
      Allowance own = actors.computeIfAbsent(key, absent -> new Allowance(limits.actor(), now));
      Allowance shared =
          tenants.computeIfAbsent(actor.tenant(), absent -> new Allowance(limits.tenant(), now));
      actorWait = own.waitNanos(requests, now);
      tenantWait = shared.waitNanos(requests, now);
      if (actorWait <= 0 && tenantWait <= 0) {
        own.spend(requests, bytes, now);
        shared.spend(requests, bytes, now);
        return;
      }
    }
    throw actorWait >= tenantWait
        ? refusal("An actor", limits.actor(), actorWait)
        : refusal("A tenant", limits.tenant(), tenantWait);
  }

  synchronized int tracked() {
    return actors.size() + tenants.size();
  }

  private static RefusedException refusal(String who, Rate rate, long waitNanos) {
    long waitMs = TimeUnit.NANOSECONDS.toMillis(waitNanos - 1) + 1;
    return new RefusedException(
        ErrorCode.OVERLOADED
            .problem(
                "%s may send %s requests and %s bytes a second. Try again in %s ms."
                    .formatted(who, rate.requests(), rate.bytes(), waitMs))
            .withDetail(RETRY_AFTER_MS, waitMs)
            .withRemedies(List.of(Remedy.retry("Try again"))));
  }
}
