package dev.docket.record;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionResult;
import dev.docket.action.Status;
import dev.docket.decision.Decision;
import dev.docket.error.Problem;
import dev.docket.log.StoredAs;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt at a request came to. Its changes are the instance events between its seed and
 * this.
 *
 * @param numbers the last number taken from each sequence used
 */
@StoredAs("action.journal")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ActionJournal(
    Status status,
    List<ActionResult> results,
    List<ActionRecord.Evidence> evidence,
    List<Decision.DomainEvent> events,
    List<Decision.PlannedEffect> effects,
    Map<String, Long> numbers,
    @Nullable Problem error) {

  public static ActionJournal of(Decision decision) {
    return new ActionJournal(
        decision.status(),
        decision.results(),
        decision.evidence(),
        decision.events(),
        decision.effects(),
        decision.numbers(),
        decision.error());
  }
}
