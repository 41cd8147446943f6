package dev.docket.internal.effect;

import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.log.StreamId;
import dev.docket.port.Delivery;
import dev.docket.port.DeliveryFiles;
import dev.docket.port.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An effect as its record planned it, which is all that delivering it and sending its return need.
 *
 * @param actor the id of whoever sent the record's request
 */
public record EffectEnvelope(
    String tenant,
    String recordId,
    String correlationId,
    String actor,
    Instant plannedAt,
    Decision.PlannedEffect planned,
    @Nullable String traceparent) {
  /** The envelopes of all effects that a record planned, by effect id. */
  public static Map<String, EffectEnvelope> of(StoredRecord record) {
    Map<String, EffectEnvelope> envelopes = new HashMap<>();
    for (Attempt attempt : record.attempts()) {
      Actor actor = attempt.seed().actor();
      for (Decision.PlannedEffect planned : attempt.journal().effects()) {
        envelopes.put(
            planned.effectId(),
            new EffectEnvelope(
                actor.tenant(),
                record.recordId(),
                record.correlationId(),
                actor.id(),
                attempt.seed().at(),
                planned,
                traceparent(attempt.seed(), planned)));
      }
    }
    return envelopes;
  }

  /** A timer may recur for ever, so one that another effect's request set starts a new trace. */
  private static @Nullable String traceparent(ActionSeed seed, Decision.PlannedEffect planned) {
    return seed.actor().claimsSystem() && EffectPlanner.pauses(seed, planned)
        ? null
        : seed.traceparent();
  }

  /** The same effect, further along its trace. */
  public EffectEnvelope continuing(@Nullable String span) {
    return new EffectEnvelope(tenant, recordId, correlationId, actor, plannedAt, planned, span);
  }

  StreamId stream() {
    return Effect.stream(tenant, planned.effectId());
  }

  /**
   * What the adapter is given for one attempt. Throws {@code TemplateException} if its template
   * cannot be rendered.
   */
  public Delivery delivery(
      Target target, EffectLease lease, Duration timeout, DeliveryFiles files) {
    return new Delivery(
        planned.effectId(),
        tenant,
        planned.name(),
        planned.action(),
        planned.id(),
        recordId,
        correlationId,
        actor,
        plannedAt,
        target,
        planned.payload().deepCopy(),
        lease.attempt(),
        timeout,
        lease.completed(),
        lease.resultFilter(),
        lease.template() == null ? null : lease.template().render(planned.payload()),
        files,
        traceparent);
  }
}
