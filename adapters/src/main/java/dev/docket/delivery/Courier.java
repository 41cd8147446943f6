package dev.docket.delivery;

import dev.docket.effect.EffectWriter;
import dev.docket.effect.Mandate;
import dev.docket.error.Faults;
import dev.docket.error.RefusedException;
import dev.docket.outbox.Mandates;
import dev.docket.outbox.OutboxReader;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.writer.Threads;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;

/**
 * Takes one effect through its next step: lease it, attempt it, record the outcome, and send its
 * return action. It blocks until each commit is durable.
 */
final class Courier implements AutoCloseable {
  /**
   * How often recording an outcome is tried while the writer is busy or down. After that the lease
   * expires, and the effect is sent again.
   */
  private static final int MAX_SETTLE_TRIES = 20;

  private static final Duration SETTLE_PAUSE = Duration.ofMillis(250);

  private final EffectWriter writer;
  private final Mandates mandates;
  private final Clock clock;
  private final ScheduledThreadPoolExecutor alarms =
      new ScheduledThreadPoolExecutor(1, Threads.named("docket-effect-alarms"));

  Courier(EffectWriter writer, Mandates mandates, Clock clock) {
    this.writer = writer;
    this.mandates = mandates;
    this.clock = clock;
    alarms.setRemoveOnCancelPolicy(true);
  }

  void deliver(OutboxReader.Item effect, Route route) {
    Mandate mandate = mandates.of(effect);
    EffectWriter.Lease lease =
        Faults.await(writer.lease(effect.tenant(), effect.effectId(), route.lease())).orElse(null);
    if (lease == null) {
      return;
    }
    // If the lease was slow to commit, the attempt must still end well before it does.
    Duration left =
        Duration.between(clock.instant(), lease.until()).minus(Route.LEASE_MARGIN.dividedBy(2));
    if (left.compareTo(route.timeout().dividedBy(2)) < 0) {
      return;
    }
    Delivery delivery =
        mandate.delivery(route.target(), lease, Collections.min(List.of(left, route.timeout())));
    settle(mandate, lease.attempt(), Call.make(route.adapter(), delivery, alarms));
  }

  void giveUpLease(OutboxReader.Item effect) {
    Faults.await(
        writer.interrupt(
            effect.tenant(), effect.effectId(), effect.state().progress().tally().begun()));
  }

  void sendReturn(OutboxReader.Item effect) {
    Faults.await(writer.sendReturn(mandates.of(effect)));
  }

  private void settle(Mandate mandate, int attempt, Outcome outcome) {
    for (int tries = 1; ; tries++) {
      try {
        CompletableFuture<?> settled = writer.settle(mandate, attempt, outcome);
        // Queued right behind the outcome, a return shares its commit. If none is due, this does
        // nothing.
        CompletableFuture<?> returned =
            mandate.planned().scope() == null ? settled : writer.sendReturn(mandate);
        Faults.await(CompletableFuture.allOf(settled, returned));
        return;
      } catch (RefusedException refused) {
        if (tries == MAX_SETTLE_TRIES || !refused.problem().retryable()) {
          throw refused;
        }
        LockSupport.parkNanos(SETTLE_PAUSE.toNanos());
      }
    }
  }

  @Override
  public void close() {
    alarms.shutdownNow();
  }
}
