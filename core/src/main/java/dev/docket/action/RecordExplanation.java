package dev.docket.action;

import dev.docket.error.Problem;
import dev.docket.explanation.Explanation;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record's explanation, from the program and the state of its time. A resumed record lists the
 * checks and changes of every attempt, in order.
 *
 * @param replay for an auditor: {@code identical} or {@code diverged}. A fault or a time-out has
 *     nothing to replay
 */
public record RecordExplanation(
    String recordId,
    Status status,
    String summary,
    long position,
    Instant at,
    String actor,
    @Nullable String source,
    String revision,
    String correlationId,
    @Nullable String causationId,
    @Nullable Problem error,
    List<Explanation.Check> checks,
    List<Explanation.Change> changes,
    List<ActionRecord.Evidence> evidence,
    List<ActionRecord.Event> events,
    List<Effect> effects,
    @Nullable String replay) {

  /** An effect as it now stands. */
  public record Effect(String effectId, String name, String status, List<Delivery> attempts) {}

  /** One attempt to deliver an effect. */
  public record Delivery(Instant at, String outcome) {}
}
