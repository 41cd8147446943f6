package dev.docket.internal.action.execution;

import static java.util.Objects.requireNonNull;

import dev.docket.action.Status;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.explanation.Plan;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.execution.DryRunAudit.HiddenValueRefusal;
import dev.docket.internal.action.execution.DryRunAudit.Pending;
import dev.docket.internal.action.explanation.ExplanationBuilder;
import dev.docket.internal.action.explanation.HiddenRefusal;
import dev.docket.internal.action.explanation.PlanBuilder;
import dev.docket.internal.action.explanation.ReadAccess;
import dev.docket.internal.action.explanation.TaintAnalysis;
import dev.docket.internal.action.explanation.TracedDecision;
import dev.docket.internal.action.explanation.Viewer;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.InstanceKey;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers plan and preflight requests: decides as execution would, and changes nothing. {@link
 * DryRunAudit} may record a refusal.
 */
public record DryRunner(ExternalChecks externalChecks, Clock clock) {

  /** A plan, and the erasures in it, if there are any that its viewer may learn of. */
  public record Result(Pending<Plan> plan, @Nullable PlannedErasures erasures) {}

  /** The subjects that a dry run erases, with the attempt as the log would hold it. */
  public record PlannedErasures(
      List<InstanceKey> subjects, ActionSeed seed, ActionJournal journal) {}

  /** Decides from the first command, and ignores the idempotency key. */
  public Result plan(ExecutionView view, PreparedRequest request) {
    return plans(view, List.of(request)).next();
  }

  /** As {@link #plan}, each when it is asked for. The instances that they name are read at once. */
  public Iterator<Result> plans(ExecutionView view, List<PreparedRequest> requests) {
    prefetch(view, requests);
    return requests.stream().map(request -> decide("plan", view, request, 0)).iterator();
  }

  public Result preflight(ExecutionView view, PreparedRequest request) {
    String revision = view.program().blueprint().revision();
    IdempotencyLookup.Retry retry;
    try {
      retry = IdempotencyLookup.find(view, request).orElse(null);
      StoredRecord earlier = retry == null ? null : retry.record();
      if (earlier != null && !IdempotencyLookup.resumes(request, earlier)) {
        String summary =
            "This request has been executed already. Sending it again returns record "
                + earlier.recordId()
                + " and changes nothing.";
        return withoutRefusals(
            PlanBuilder.undecided(
                revision, earlier.error(), summary, earlier.collect(ActionJournal::results)));
      }
    } catch (RefusedException refused) {
      return withoutRefusals(
          PlanBuilder.undecided(
              revision, refused.problem(), refused.problem().message(), List.of()));
    }
    prefetch(view, List.of(request));
    return retry == null
        ? decide("preflight", view, request, 0)
        : decide("preflight", view, retry.request(), retry.record().committedCommands());
  }

  private static void prefetch(ExecutionView view, List<PreparedRequest> requests) {
    view.prefetch(new NamedInstances(view.program(), requests));
  }

  private Result decide(String kind, ExecutionView view, PreparedRequest request, int first) {
    EffectiveBlueprint program = view.program().blueprint();
    Actor actor = request.actor();
    Submission submission = request.submission(first);
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    var trace = new Trace();
    var recorder = new SeedRecorder(view, externalChecks, request);
    Decision decision = recorder.decide(submission, now, trace);
    Problem error = decision.error();
    if (decision.status() == Status.FAILED) {
      String summary = ExplanationBuilder.ofFault(requireNonNull(error)).summary();
      return withoutRefusals(PlanBuilder.undecided(program.revision(), error, summary, List.of()));
    }
    var traced = new TracedDecision(program, submission, actor, decision, trace);
    TaintAnalysis taint =
        Viewer.of(actor) == Viewer.AUDITOR
            ? null
            : traced.analyse(ReadAccess.in(program, actor, now, view.state(actor.tenant())));
    Plan plan =
        taint == null
            ? PlanBuilder.build(traced, Viewer.AUDITOR)
            : PlanBuilder.build(traced, taint);
    List<HiddenValueRefusal> refusals =
        taint == null || error == null || !HiddenRefusal.dependsOnHiddenValues(trace, error, taint)
            ? List.of()
            : List.of(
                new HiddenValueRefusal(
                    kind, view.program(), actor, now, submission, request.request(), trace, error));
    List<InstanceKey> subjects =
        decision.changes().stream()
            .filter(change -> change.erases() && shows(plan, change))
            .map(change -> change.after().key())
            .toList();
    return new Result(
        new Pending<>(plan, refusals),
        subjects.isEmpty()
            ? null
            : new PlannedErasures(
                subjects,
                ActionSeed.of(
                    submission,
                    actor,
                    now,
                    view.program(),
                    request.request(),
                    recorder.ids(),
                    recorder.reads()),
                ActionJournal.of(decision)));
  }

  /** A command whose running depends on hidden values is not shown as reached. */
  private static boolean shows(Plan plan, Decision.Change change) {
    return plan.commands().stream()
        .anyMatch(
            command ->
                command.reached()
                    && command.action().equals(change.action())
                    && (command.id() == null
                        || UnicodeText.equivalent(command.id(), change.after().id())));
  }

  private static Result withoutRefusals(Plan plan) {
    return new Result(new Pending<>(plan, List.of()), null);
  }
}
