package dev.docket.action;

import dev.docket.error.Problem;
import dev.docket.value.Values;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The durable answer to a request, as its caller may see it.
 *
 * @param position of the record's last event in the log
 * @param cancelledEffects by its erasures; null if they ended none
 */
public record ActionRecord(
    String recordId,
    Status status,
    long position,
    String revision,
    boolean deduped,
    Instant at,
    String correlationId,
    List<ActionResult> results,
    List<Evidence> evidence,
    List<Event> events,
    List<Effect> effects,
    @Nullable List<CancelledEffects> cancelledEffects,
    @Nullable Problem error) {

  /** A record that cancelled no effect. */
  public ActionRecord(
      String recordId,
      Status status,
      long position,
      String revision,
      boolean deduped,
      Instant at,
      String correlationId,
      List<ActionResult> results,
      List<Evidence> evidence,
      List<Event> events,
      List<Effect> effects,
      @Nullable Problem error) {
    this(
        recordId,
        status,
        position,
        revision,
        deduped,
        at,
        correlationId,
        results,
        evidence,
        events,
        effects,
        null,
        error);
  }

  public ActionRecord withEffects(List<Effect> own, @Nullable List<CancelledEffects> cancelled) {
    return new ActionRecord(
        recordId,
        status,
        position,
        revision,
        deduped,
        at,
        correlationId,
        results,
        evidence,
        events,
        own,
        cancelled,
        error);
  }

  /** Proof that was captured, by the hash of its content. */
  public record Evidence(String name, String sha256, String mediaType, long bytes) {}

  /** A domain event. Only an auditor sees the payload of one that a {@code then} emitted. */
  public record Event(String name, @Nullable Values payload) {}

  /** Work that follows the commit. */
  public record Effect(String effectId, String name, String status) {}
}
