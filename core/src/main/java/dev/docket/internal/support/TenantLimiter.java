package dev.docket.internal.support;

import dev.docket.error.ErrorCode;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Divides a scarce resource, such as threads or memory, among tenants. A tenant may hold up to
 * seven times what it leaves free, so one alone gets nearly all and the next still finds room.
 * Small claims overtake large ones, but a tenant that holds nothing is served before others get
 * more.
 */
public final class TenantLimiter {
  private static final int HELD_PER_FREE = 7;

  private final long capacity;
  private final String refusal;
  private final Map<String, Long> held = new HashMap<>();

  /** Each waiting claim blocks a thread, which bounds their number. */
  private final Deque<Claim> waiting = new ArrayDeque<>();

  private long free;
  private long refusals;

  private record Claim(String tenant, long amount, CompletableFuture<Boolean> granted) {}

  /** {@code refusal} is the message of its {@code OVERLOADED}. */
  public TenantLimiter(long capacity, String refusal) {
    this.capacity = capacity;
    this.free = capacity;
    this.refusal = refusal;
  }

  /**
   * Waits until the amount is available, or refuses with {@code OVERLOADED}. Returns an action that
   * releases it, which is safe to run more than once. A claim counts for at most three quarters of
   * the capacity, so that any claim can be served.
   */
  public Runnable acquire(String tenant, long amount, Duration timeout) {
    var claim =
        new Claim(tenant, Math.min(amount, capacity - capacity / 4), new CompletableFuture<>());
    enqueue(claim);
    try {
      claim.granted().get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException | ExecutionException late) {
      withdraw(claim);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      withdraw(claim);
    }
    return releaseOnce(claim);
  }

  /**
   * Counts an amount that is already in use, even beyond the capacity. Other claims then wait until
   * it is released.
   */
  public synchronized Runnable forceAcquire(String tenant, long amount) {
    free -= amount;
    held.merge(tenant, amount, Long::sum);
    return releaseOnce(new Claim(tenant, amount, CompletableFuture.completedFuture(true)));
  }

  private Runnable releaseOnce(Claim claim) {
    var returned = new AtomicBoolean();
    return () -> {
      if (!returned.getAndSet(true)) {
        release(claim);
      }
    };
  }

  /** The share of the capacity that is in use, from 0 to 1. */
  public synchronized double usage() {
    return 1 - (double) Math.max(0, free) / capacity;
  }

  public synchronized long refusals() {
    return refusals;
  }

  private synchronized void enqueue(Claim claim) {
    waiting.add(claim);
    grant();
  }

  /** Refuses, unless the claim was granted at the last moment. */
  private synchronized void withdraw(Claim claim) {
    if (waiting.remove(claim)) {
      refusals++;
      grant();
      throw ErrorCode.OVERLOADED.refusal(refusal);
    }
  }

  private synchronized void release(Claim claim) {
    free += claim.amount();
    held.computeIfPresent(
        claim.tenant(), (tenant, own) -> own == claim.amount() ? null : own - claim.amount());
    grant();
  }

  private void grant() {
    boolean newcomerWaits = false;
    for (Iterator<Claim> claims = waiting.iterator(); claims.hasNext(); ) {
      Claim claim = claims.next();
      long own = held.getOrDefault(claim.tenant(), 0L);
      long left = free - claim.amount();
      if (own == 0 ? left >= 0 : !newcomerWaits && own + claim.amount() <= HELD_PER_FREE * left) {
        claims.remove();
        free = left;
        held.merge(claim.tenant(), claim.amount(), Long::sum);
        claim.granted().complete(true);
      } else if (own == 0) {
        newcomerWaits = true;
      }
    }
  }
}
