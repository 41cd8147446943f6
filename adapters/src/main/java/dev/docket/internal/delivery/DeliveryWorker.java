package dev.docket.internal.delivery;

import dev.docket.error.RefusedException;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.blueprint.template.TemplateException;
import dev.docket.internal.effect.EffectEnvelope;
import dev.docket.internal.effect.EffectEvent;
import dev.docket.internal.effect.EffectLease;
import dev.docket.internal.effect.EffectService;
import dev.docket.internal.projection.outbox.EffectEnvelopeCache;
import dev.docket.internal.projection.outbox.OutboxReader;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Threads;
import dev.docket.internal.transport.Tracing;
import dev.docket.port.Delivery;
import dev.docket.port.DeliveryFiles;
import dev.docket.port.Outcome;
import io.micrometer.common.KeyValues;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Takes one effect through its next step: lease it, attempt it, record the outcome, and send its
 * return action. It blocks until each commit is durable.
 */
final class DeliveryWorker implements AutoCloseable {
  /**
   * How often recording an outcome is tried while the writer is busy or down. After that the lease
   * expires, and the effect is sent again.
   */
  private static final int MAX_SETTLE_TRIES = 20;

  private static final Duration SETTLE_PAUSE = Duration.ofMillis(250);

  private final EffectService writer;
  private final EffectEnvelopeCache envelopes;
  private final Function<EffectEnvelope, DeliveryFiles> files;
  private final Clock clock;
  private final Tracing tracing;
  private final ScheduledThreadPoolExecutor timeouts =
      new ScheduledThreadPoolExecutor(1, Threads.named("docket-effect-alarms"));

  DeliveryWorker(
      EffectService writer,
      EffectEnvelopeCache envelopes,
      Function<EffectEnvelope, DeliveryFiles> files,
      Clock clock,
      Tracing tracing) {
    this.tracing = tracing;
    this.files = files;
    this.writer = writer;
    this.envelopes = envelopes;
    this.clock = clock;
    timeouts.setRemoveOnCancelPolicy(true);
  }

  void deliver(OutboxReader.Item effect, DeliveryRoute route) {
    EffectEnvelope envelope = envelopes.of(effect);
    EffectLease lease =
        Faults.await(writer.lease(effect.tenant(), effect.effectId(), route.lease())).orElse(null);
    if (lease == null) {
      return;
    }
    // If the lease was slow to commit, the attempt must still end well before it does.
    Duration left =
        Duration.between(clock.instant(), lease.until())
            .minus(DeliveryRoute.LEASE_MARGIN.dividedBy(2));
    if (left.compareTo(route.timeout().dividedBy(2)) < 0) {
      return;
    }
    Duration timeout = Collections.min(List.of(left, route.timeout()));
    Tracing.Span span = startSpan("docket.effect", envelope);
    span.observation().highCardinalityKeyValue("docket.attempt", Integer.toString(lease.attempt()));
    EffectEnvelope traced = envelope.continuing(span.traceparent());
    Outcome outcome = span.observation().scoped(() -> attempt(traced, lease, route, timeout));
    span.end(outcome.getClass().getSimpleName().toLowerCase(Locale.ROOT));
    if (leadsToRequest(effect.state().plan(), outcome)) {
      inReturnSpan(traced, returning -> settle(returning, lease.attempt(), outcome));
    } else {
      settle(traced, lease.attempt(), outcome);
    }
  }

  private static boolean leadsToRequest(EffectEvent.Planned plan, Outcome outcome) {
    return outcome instanceof Outcome.Send
        || (outcome instanceof Outcome.Delivered && plan.onSuccess())
        || (outcome instanceof Outcome.Permanent && plan.onFailure());
  }

  private void inReturnSpan(EffectEnvelope envelope, Consumer<EffectEnvelope> send) {
    Tracing.Span span = startSpan("docket.return", envelope);
    String outcome = "failed";
    try {
      send.accept(envelope.continuing(span.traceparent()));
      outcome = "ok";
    } finally {
      span.end(outcome);
    }
  }

  private Tracing.Span startSpan(String name, EffectEnvelope envelope) {
    Decision.PlannedEffect planned = envelope.planned();
    Tracing.Span span =
        tracing.start(
            name,
            envelope.traceparent(),
            () ->
                KeyValues.of(
                    "docket.action",
                    planned.action(),
                    "docket.effect",
                    planned.name(),
                    "docket.adapter",
                    planned.adapter()));
    span.observation().highCardinalityKeyValue("docket.effect.id", planned.effectId());
    return span;
  }

  private Outcome attempt(
      EffectEnvelope envelope, EffectLease lease, DeliveryRoute route, Duration timeout) {
    try {
      Delivery delivery = envelope.delivery(route.target(), lease, timeout, files.apply(envelope));
      return AdapterInvoker.invoke(route.adapter(), delivery, timeouts);
    } catch (TemplateException failed) {
      return Outcome.permanent(
          "TEMPLATE_FAILED", "The template cannot be rendered. " + failed.getMessage());
    }
  }

  void releaseLease(OutboxReader.Item effect) {
    Faults.await(
        writer.interrupt(
            effect.tenant(), effect.effectId(), effect.state().progress().tally().begun()));
  }

  void sendReturn(OutboxReader.Item effect) {
    inReturnSpan(envelopes.of(effect), envelope -> Faults.await(writer.sendReturn(envelope)));
  }

  private void settle(EffectEnvelope envelope, int attempt, Outcome outcome) {
    for (int tries = 1; ; tries++) {
      try {
        CompletableFuture<?> settled = writer.settle(envelope, attempt, outcome);
        // Queued right behind the outcome, a return shares its commit. If none is due, this does
        // nothing.
        CompletableFuture<?> returned =
            envelope.planned().scope() == null ? settled : writer.sendReturn(envelope);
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
    timeouts.shutdownNow();
  }
}
