package dev.docket.internal.projection.audit;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRecord;
import dev.docket.action.DryRun;
import dev.docket.action.ExplainRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.action.Status;
import dev.docket.error.Problem;
import dev.docket.explanation.Explanation;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.explanation.ExplanationBuilder;
import dev.docket.internal.action.explanation.TracedDecision;
import dev.docket.internal.action.explanation.Viewer;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.RefusalOutline;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.effect.EffectHistory;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ReadStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Explains a record by deciding it again from its seed, with tracing on. It reads only the log, so
 * later changes, deployments and rebuilds make no difference.
 */
public final class RecordExplainer {
  private static final String DIVERGED =
      "Deciding this request again does not give what was recorded, so only what the log says of it can be shown. An auditor should verify the log.";

  private final ReadStore store;
  private final ProgramCache programs;

  private record Explained(Explanation explanation, boolean identical) {}

  public RecordExplainer(ReadStore store, ProgramCache programs) {
    this.store = store;
    this.programs = programs;
  }

  public RecordExplanation explain(ExplainRecord query) {
    return store.read(
        snapshot -> {
          StoredRecord record =
              StoredRecord.readFor(
                  query.actor(), snapshot.log(), LogFormat.CODEC, query.recordId());
          Viewer viewer = Viewer.of(query.actor());
          List<Explained> attempts =
              record.attempts().stream()
                  .map(attempt -> explain(snapshot.log(), record.recordId(), attempt, viewer))
                  .toList();
          Map<String, RecordExplanation.Effect> effects = new LinkedHashMap<>();
          record
              .collect(ActionJournal::effects)
              .forEach(
                  effect ->
                      effects.put(
                          effect.effectId(),
                          EffectHistory.read(
                              snapshot.log(),
                              LogFormat.CODEC,
                              query.actor().tenant(),
                              effect.effectId())));
          ActionRecord view =
              record.toActionRecord(
                  query.actor(), false, id -> requireNonNull(effects.get(id)).status());
          boolean identical = attempts.stream().allMatch(Explained::identical);
          boolean replayed =
              viewer == Viewer.AUDITOR
                  && record.attempts().stream().anyMatch(attempt -> attempt.journal().canReplay());
          return new RecordExplanation(
              view.recordId(),
              view.status(),
              identical ? attempts.get(attempts.size() - 1).explanation().summary() : DIVERGED,
              view.position(),
              view.at(),
              record.firstSeed().actor().id(),
              record.firstSeed().source(),
              view.revision(),
              view.correlationId(),
              record.firstSeed().causationId(),
              view.error(),
              attempts.stream()
                  .flatMap(attempt -> attempt.explanation().checks().stream())
                  .toList(),
              attempts.stream()
                  .flatMap(attempt -> attempt.explanation().changes().stream())
                  .toList(),
              view.evidence(),
              view.events(),
              effects.values().stream()
                  .map(effect -> viewer == Viewer.AUDITOR ? effect : effect.outline())
                  .toList(),
              !replayed ? null : identical ? "identical" : "diverged",
              record.dryRun());
        });
  }

  private Explained explain(LogReader log, String recordId, Attempt attempt, Viewer viewer) {
    ActionJournal journal = attempt.journal();
    if (journal.status() == Status.FAILED) {
      return new Explained(ExplanationBuilder.ofFault(requireNonNull(journal.error())), true);
    }
    Explained decided =
        journal.canReplay()
            ? retrace(log, LoggedAttempt.read(log, recordId, attempt), viewer)
            : new Explained(new Explanation("", List.of(), List.of()), true);
    RefusalOutline abridged = journal.abridged();
    if (abridged == null) {
      return decided;
    }
    Stream<Explanation.Check> failed =
        Stream.ofNullable(abridged.check())
            .map(check -> viewer == Viewer.AUDITOR ? check : redact(check));
    return new Explained(
        new Explanation(
            summary(attempt, abridged),
            Stream.concat(decided.explanation().checks().stream(), failed).toList(),
            decided.explanation().changes()),
        decided.identical());
  }

  /** Removes everything that a requester might not be allowed to know. */
  private static Explanation.Check redact(Explanation.Check check) {
    return new Explanation.Check(
        check.stage(),
        check.token(),
        check.stage().condition(),
        check.passed(),
        Json.object(),
        check.command(),
        check.action(),
        check.entity(),
        null);
  }

  private static String summary(Attempt attempt, RefusalOutline abridged) {
    String actor = attempt.seed().actor().id();
    Problem error = requireNonNull(attempt.journal().error());
    DryRun dryRun = abridged.dryRun();
    if (dryRun != null) {
      return "%s only asked (%s), and was told: %s That rests on values which they cannot read. It was refusal %s of this kind by this check within an hour."
          .formatted(actor, dryRun.kind(), error.message(), dryRun.refusals());
    }
    return "Command %s of the %s that %s sent was refused: %s The refusal was too large to keep whole, so it is kept in outline."
        .formatted(
            error.details().path("command").asInt(0) + 1,
            abridged.commandCount(),
            actor,
            error.message());
  }

  private Explained retrace(LogReader log, LoggedAttempt logged, Viewer viewer) {
    ActionSeed seed = logged.seed();
    Program program = programs.generation(log, seed.generation());
    var trace = new Trace();
    return logged
        .retrace(program, trace)
        .map(
            decision ->
                new TracedDecision(
                    program.blueprint(), seed.request(), seed.actor(), decision, trace))
        .map(traced -> new Explained(ExplanationBuilder.build(traced, viewer), true))
        .orElseGet(
            () ->
                new Explained(
                    new Explanation(
                        DIVERGED,
                        List.of(),
                        logged.changes().stream()
                            .flatMap(event -> loggedChanges(program, event, viewer))
                            .toList()),
                    false));
  }

  /**
   * Lists changes from the log alone. Without a trace it is unknown what a requester sent, so they
   * see only field names.
   */
  private static Stream<Explanation.Change> loggedChanges(
      Program program, LoggedEvent event, Viewer viewer) {
    InstanceStream stream = InstanceStream.of(event.stream());
    EntityCodec codec = program.codec(stream.entityId()).orElseThrow();
    String entity = codec.entity().name();
    Stream<Explanation.Change> changes =
        event.payload() instanceof InstanceEvent.Deleted
            ? Stream.of(
                new Explanation.Change(
                    entity, stream.id(), "id", Json.tree(stream.id()), Json.NODES.nullNode()))
            : LoggedChange.of(codec, event.payload()).stream()
                .map(
                    change ->
                        new Explanation.Change(
                            entity,
                            stream.id(),
                            change.field().name(),
                            change.before(),
                            change.after()));
    return viewer == Viewer.AUDITOR
        ? changes
        : changes.map(change -> new Explanation.Change(entity, null, change.field(), null, null));
  }
}
