package dev.docket.effect;

import dev.docket.decision.Decision;
import dev.docket.identity.Actor;
import dev.docket.port.Delivery;
import dev.docket.port.Target;
import dev.docket.record.Attempt;
import dev.docket.record.StoredRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * An effect as its record planned it, which is all that delivering it and sending its return need.
 *
 * @param actor the id of whoever sent the record's request
 */
public record Mandate(
    String tenant,
    String recordId,
    String correlationId,
    String actor,
    Instant plannedAt,
    Decision.PlannedEffect planned) {
  /** The envelopes of all effects that a record planned, by effect id. */
  public static Map<String, Mandate> of(StoredRecord record) {
    Map<String, Mandate> mandates = new HashMap<>();
    for (Attempt attempt : record.attempts()) {
      Actor actor = attempt.seed().actor();
      for (Decision.PlannedEffect planned : attempt.journal().effects()) {
        mandates.put(
            planned.effectId(),
            new Mandate(
                actor.tenant(),
                record.recordId(),
                record.correlationId(),
                actor.id(),
                attempt.seed().at(),
                planned));
      }
    }
    return mandates;
  }

  public Delivery delivery(Target target, EffectWriter.Lease lease, Duration timeout) {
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
        lease.resultFilter());
  }
}
