package dev.docket.records;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRecord;
import dev.docket.action.ExplainRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.action.Status;
import dev.docket.decision.Decision;
import dev.docket.decision.Trace;
import dev.docket.deployment.Program;
import dev.docket.effect.EffectHistory;
import dev.docket.explanation.Explanation;
import dev.docket.explanation.TracedDecision;
import dev.docket.explanation.Viewer;
import dev.docket.format.Format;
import dev.docket.instance.InstanceEvent;
import dev.docket.log.LogReader;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Programs;
import dev.docket.readmodel.Store;
import dev.docket.record.ActionJournal;
import dev.docket.record.ActionSeed;
import dev.docket.record.Attempt;
import dev.docket.record.Replay;
import dev.docket.record.SeedState;
import dev.docket.record.StoredRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Explains a record by deciding it again from its seed, with tracing on. It reads only the log, so
 * later changes, deployments and rebuilds make no difference.
 */
public final class Explainer {
  private static final String DIVERGED =
      "Deciding this request again does not give what was recorded, so it cannot be explained. An auditor should verify the log.";

  private final Store store;
  private final Programs programs;

  private record Explained(Explanation explanation, boolean identical) {}

  public Explainer(Store store, Programs programs) {
    this.store = store;
    this.programs = programs;
  }

  public RecordExplanation explain(ExplainRecord query) {
    return store.read(
        snapshot -> {
          StoredRecord record =
              StoredRecord.readFor(query.actor(), snapshot.log(), Format.CODEC, query.recordId());
          Viewer viewer = Viewer.of(query.actor());
          List<Explained> attempts =
              record.attempts().stream()
                  .map(attempt -> explain(snapshot.log(), attempt, viewer))
                  .toList();
          Map<String, RecordExplanation.Effect> effects = new LinkedHashMap<>();
          record
              .all(ActionJournal::effects)
              .forEach(
                  effect ->
                      effects.put(
                          effect.effectId(),
                          EffectHistory.read(
                              snapshot.log(),
                              Format.CODEC,
                              query.actor().tenant(),
                              effect.effectId())));
          ActionRecord view =
              record.view(query.actor(), false, id -> requireNonNull(effects.get(id)).status());
          boolean replayed = viewer == Viewer.AUDITOR && record.status() != Status.FAILED;
          return new RecordExplanation(
              view.recordId(),
              view.status(),
              attempts.get(attempts.size() - 1).explanation().summary(),
              view.position(),
              view.at(),
              record.first().actor().id(),
              record.first().source(),
              view.revision(),
              view.correlationId(),
              record.first().causationId(),
              view.error(),
              attempts.stream()
                  .flatMap(attempt -> attempt.explanation().checks().stream())
                  .toList(),
              attempts.stream()
                  .flatMap(attempt -> attempt.explanation().changes().stream())
                  .toList(),
              view.evidence(),
              view.events(),
              List.copyOf(effects.values()),
              !replayed
                  ? null
                  : attempts.stream().allMatch(Explained::identical) ? "identical" : "diverged");
        });
  }

  private Explained explain(LogReader log, Attempt attempt, Viewer viewer) {
    ActionSeed seed = attempt.seed();
    if (attempt.journal().status() == Status.FAILED) {
      return new Explained(Explanation.ofFault(requireNonNull(attempt.journal().error())), true);
    }
    Program program = programs.generation(log, seed.generation());
    List<Recorded> changes = new ArrayList<>();
    log.forEach(
        attempt.seedPosition(),
        attempt.journalPosition(),
        Format.CODEC.namesOf(InstanceEvent.TYPES),
        entry -> changes.add(Format.CODEC.decode(entry)));
    var trace = new Trace();
    var unexplained = new Explained(new Explanation(DIVERGED, List.of(), List.of()), false);
    try {
      Decision decision =
          Replay.decide(program.blueprint(), seed, new SeedState(program, seed.reads()), trace);
      return Replay.matches(program, decision, attempt.journal(), changes)
          ? new Explained(
              Explanation.of(
                  new TracedDecision(
                      program.blueprint(), seed.request(), seed.actor(), decision, trace),
                  viewer),
              true)
          : unexplained;
    } catch (SeedState.NotInSeedException diverged) {
      return unexplained;
    }
  }
}
