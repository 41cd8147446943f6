package dev.docket.internal.action.record;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionResult;
import dev.docket.action.Status;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.log.CitesEvidence;
import dev.docket.internal.log.StoredAs;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one attempt at a request. The attempt's changes are the instance events between
 * its seed and this event.
 *
 * @param numbers the last number taken from each sequence used
 */
@StoredAs("action.journal")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ActionJournal(
    Status status,
    List<ActionResult> results,
    List<ActionRecord.Evidence> evidence,
    List<Decision.EmittedEvent> events,
    List<Decision.PlannedEffect> effects,
    Map<String, Long> numbers,
    @Nullable Problem error,
    @Nullable RefusalOutline abridged)
    implements CitesEvidence {

  public static ActionJournal denied(Problem error) {
    return new ActionJournal(
        Status.DENIED, List.of(), List.of(), List.of(), List.of(), Map.of(), error, null);
  }

  /** The same committed work, with another status and error. */
  public ActionJournal withOutcome(
      Status status, @Nullable Problem error, @Nullable RefusalOutline abridged) {
    return new ActionJournal(status, results, evidence, events, effects, numbers, error, abridged);
  }

  /** Whether the attempt's seed holds anything that can be decided again. */
  public boolean canReplay() {
    return status != Status.FAILED && (abridged == null || !results.isEmpty());
  }

  public static ActionJournal of(Decision decision) {
    return new ActionJournal(
        decision.status(),
        decision.results(),
        decision.evidence(),
        decision.events(),
        decision.effects(),
        decision.numbers(),
        decision.error(),
        null);
  }

  @Override
  public List<String> citedFiles() {
    return effects.stream().flatMap(effect -> effect.files().stream()).toList();
  }

  @Override
  public List<String> citedDocuments() {
    return evidence.stream()
        .map(ActionRecord.Evidence::sha256)
        .filter(digest -> !digest.isEmpty())
        .toList();
  }
}
