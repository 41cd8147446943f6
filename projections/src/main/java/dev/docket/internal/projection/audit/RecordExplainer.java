package dev.docket.internal.projection.audit;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRecord;
import dev.docket.action.ExplainRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.explanation.Explanation;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.explanation.Viewer;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.effect.EffectHistory;
import dev.docket.internal.effect.ErasedEffects;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Explains a record by deciding it again from its seed, with tracing on. It reads only the log, so
 * later changes, deployments and rebuilds make no difference.
 */
public record RecordExplainer(ReadStore store, ProgramCache programs) {

  public RecordExplanation explain(ExplainRecord query) {
    return store.read(
        snapshot ->
            explain(
                snapshot.withFixedPlans().log().of(query.actor().tenant()),
                query.actor(),
                query.recordId()));
  }

  private RecordExplanation explain(LogReader log, Actor actor, String recordId) {
    StoredRecord record = StoredRecord.readFor(actor, log, recordId);
    Viewer viewer = Viewer.of(actor);
    var explainer = new AttemptExplainer(log, programs, record.recordId(), viewer);
    List<AttemptExplainer.Result> results =
        record.attempts().stream().map(explainer::explain).toList();
    List<Explanation> attempts =
        results.stream().map(AttemptExplainer.Result::explanation).toList();
    boolean identical = results.stream().allMatch(AttemptExplainer.Result::identical);
    boolean replayed =
        viewer == Viewer.AUDITOR
            && record.attempts().stream().anyMatch(attempt -> attempt.journal().canReplay());
    Map<String, RecordExplanation.Effect> effects = new LinkedHashMap<>();
    for (Decision.PlannedEffect planned : record.collect(ActionJournal::effects)) {
      String id = planned.effectId();
      effects.put(id, EffectHistory.read(log, actor.tenant(), id));
    }
    ActionRecord view =
        record.toActionRecord(actor, false, id -> requireNonNull(effects.get(id)).status());
    ErasedEffects cancelled = ErasedEffects.by(log, record);
    return new RecordExplanation(
        view.recordId(),
        view.status(),
        cancelled.appendTo(
            identical ? attempts.get(attempts.size() - 1).summary() : AttemptExplainer.DIVERGED,
            "cancelled"),
        view.position(),
        view.at(),
        record.firstSeed().actor().id(),
        record.firstSeed().source(),
        view.revision(),
        view.correlationId(),
        record.firstSeed().causationId(),
        view.error(),
        record.commandCount(),
        SentCommands.of(record),
        IntStream.range(0, attempts.size())
            .mapToObj(index -> describe(record.attempts().get(index), attempts.get(index)))
            .toList(),
        attempts.stream().flatMap(attempt -> attempt.checks().stream()).toList(),
        attempts.stream().flatMap(attempt -> attempt.changes().stream()).toList(),
        view.evidence(),
        view.events(),
        effects.values().stream()
            .map(effect -> viewer == Viewer.AUDITOR ? effect : effect.outline())
            .toList(),
        cancelled.shownTo(actor),
        !replayed
            ? null
            : !identical
                ? "diverged"
                : record.attempts().stream().anyMatch(attempt -> attempt.seed().erased())
                    ? "erased"
                    : "identical",
        record.dryRun());
  }

  private static RecordExplanation.Attempt describe(Attempt attempt, Explanation explained) {
    ActionJournal journal = attempt.journal();
    return new RecordExplanation.Attempt(
        attempt.seed().at(),
        journal.status(),
        journal.error(),
        journal.results().size(),
        explained.checks().size());
  }
}
