package dev.docket.internal.projection.audit;

import static java.util.Objects.requireNonNull;

import dev.docket.action.DryRun;
import dev.docket.action.Status;
import dev.docket.error.Problem;
import dev.docket.explanation.Explanation;
import dev.docket.internal.action.decision.Decision;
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
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.value.AnyValue;
import dev.docket.value.Values;
import java.util.List;
import java.util.stream.Stream;

/** Explains the attempts of one record to one viewer. */
record AttemptExplainer(LogReader log, ProgramCache programs, String recordId, Viewer viewer) {
  static final String DIVERGED =
      "Deciding this request again does not give what was recorded, so only what the log says of it can be shown. An auditor should verify the log.";

  static final String ERASED =
      "Personal values of this record have been erased, so it cannot be decided again. This is what the log says of it.";

  /**
   * {@code identical} is false if deciding the attempt again did not give what the log has, and no
   * erasure explains that.
   */
  record Result(Explanation explanation, boolean identical) {}

  Result explain(Attempt attempt) {
    ActionJournal journal = attempt.journal();
    if (journal.status() == Status.FAILED) {
      return new Result(ExplanationBuilder.ofFault(requireNonNull(journal.error())), true);
    }
    Result decided =
        journal.canReplay()
            ? retrace(LoggedAttempt.read(log, recordId, attempt))
            : new Result(new Explanation("", List.of(), List.of()), true);
    RefusalOutline outline = journal.abridged();
    if (outline == null) {
      return decided;
    }
    Stream<Explanation.Check> failed =
        Stream.ofNullable(outline.check())
            .map(check -> viewer == Viewer.AUDITOR ? check : redact(check));
    return new Result(
        new Explanation(
            summary(attempt, outline),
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
        Values.EMPTY,
        check.command(),
        check.action(),
        check.entity(),
        null);
  }

  private static String summary(Attempt attempt, RefusalOutline outline) {
    String actor = attempt.seed().actor().id();
    Problem error = requireNonNull(attempt.journal().error());
    DryRun dryRun = outline.dryRun();
    if (dryRun != null) {
      return "%s only asked (%s), and was told: %s That rests on values which they cannot read. It was refusal %s of this kind by this check within an hour."
          .formatted(actor, dryRun.kind(), error.message(), dryRun.refusals());
    }
    return "Command %s of the %s that %s sent was refused: %s The refusal was too large to keep whole, so it is kept in outline."
        .formatted(error.command().orElse(0) + 1, outline.commandCount(), actor, error.message());
  }

  private static String erasedSummary(ActionJournal journal) {
    return ERASED
        + (journal.error() == null
            ? " It was committed."
            : " It was refused: " + journal.error().message());
  }

  private Result retrace(LoggedAttempt logged) {
    ActionSeed seed = logged.seed();
    Program program = programs.generation(log, seed.generation());
    var trace = new Trace();
    Decision decision = logged.retrace(program, trace).orElse(null);
    if (decision == null) {
      List<Explanation.Change> changes =
          logged.changes().stream().flatMap(event -> loggedChanges(program, seed, event)).toList();
      return new Result(
          new Explanation(
              seed.erased() ? erasedSummary(logged.journal()) : DIVERGED, List.of(), changes),
          seed.erased());
    }
    var traced =
        new TracedDecision(program.blueprint(), seed.request(), seed.actor(), decision, trace);
    return new Result(ExplanationBuilder.build(traced, viewer), true);
  }

  /**
   * Lists changes from the log alone. Without a trace it is unknown what a requester sent, so they
   * see only field names.
   */
  private Stream<Explanation.Change> loggedChanges(
      Program program, ActionSeed seed, LoggedEvent event) {
    InstanceStream stream = InstanceStream.of(event.stream());
    EntityCodec codec = program.codec(stream.entityId()).orElseThrow();
    String entity = codec.entity().name();
    Stream<Explanation.Change> changes =
        event.payload() instanceof InstanceEvent.Deleted
            ? Stream.of(
                new Explanation.Change(
                    entity, stream.id(), "id", AnyValue.of(stream.id()), AnyValue.NULL))
            : LoggedChange.of(log, codec, seed, event).stream()
                .map(
                    change ->
                        new Explanation.Change(
                            entity,
                            stream.id(),
                            change.field().name(),
                            AnyValue.ofNullable(change.before()),
                            AnyValue.ofNullable(change.after())));
    return viewer == Viewer.AUDITOR
        ? changes
        : changes.map(change -> new Explanation.Change(entity, null, change.field(), null, null));
  }
}
