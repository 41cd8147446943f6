package dev.docket.record;

import static java.util.Objects.requireNonNull;

import dev.docket.action.Status;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.decision.Advice;
import dev.docket.decision.Decision;
import dev.docket.decision.Submission;
import dev.docket.decision.Trace;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.explanation.Explanation;
import dev.docket.explanation.HiddenRefusal;
import dev.docket.explanation.Plan;
import dev.docket.explanation.ReadAccess;
import dev.docket.explanation.TaintAnalysis;
import dev.docket.explanation.TracedDecision;
import dev.docket.explanation.Viewer;
import dev.docket.identity.Actor;
import dev.docket.record.DryRunAudit.Pending;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * Answers plan and preflight requests: decides as execution would, and changes nothing. {@link
 * DryRunAudit} may record a refusal.
 */
public final class Rehearsal {
  private final Advice advice;
  private final Clock clock;

  public Rehearsal(Advice advice, Clock clock) {
    this.advice = advice;
    this.clock = clock;
  }

  /** Decides from the first command, and ignores the idempotency key. */
  public Pending<Plan> plan(View view, PreparedRequest request) {
    return decide("plan", view, request, 0);
  }

  public Pending<Plan> preflight(View view, PreparedRequest request) {
    String revision = view.program().blueprint().revision();
    StoredRecord earlier;
    try {
      earlier = Precedent.find(view, request).orElse(null);
      if (earlier != null && !Precedent.resumes(request, earlier)) {
        String summary =
            "This request has been executed already. Sending it again returns record "
                + earlier.recordId()
                + " and changes nothing.";
        return settled(
            Plan.undecided(
                revision, earlier.error(), summary, earlier.all(ActionJournal::results)));
      }
    } catch (RefusedException refused) {
      return settled(
          Plan.undecided(revision, refused.problem(), refused.problem().message(), List.of()));
    }
    return decide("preflight", view, request, earlier == null ? 0 : earlier.committedCommands());
  }

  private Pending<Plan> decide(String kind, View view, PreparedRequest request, int first) {
    EffectiveBlueprint program = view.program().blueprint();
    Actor actor = request.actor();
    Submission submission = request.submission(first);
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    var trace = new Trace();
    Decision decision = new Recorder(view, advice, request).decide(submission, now, trace);
    Problem error = decision.error();
    if (decision.status() == Status.FAILED) {
      String summary = Explanation.ofFault(requireNonNull(error)).summary();
      return settled(Plan.undecided(program.revision(), error, summary, List.of()));
    }
    var traced = new TracedDecision(program, submission, actor, decision, trace);
    if (Viewer.of(actor) == Viewer.AUDITOR) {
      return settled(Plan.of(traced, Viewer.AUDITOR));
    }
    TaintAnalysis taint =
        traced.analyse(ReadAccess.in(program, actor, now, view.state(actor.tenant())));
    Plan plan = Plan.of(traced, taint);
    return error == null || !HiddenRefusal.is(trace, error, taint)
        ? settled(plan)
        : new Pending<>(
            plan,
            List.of(
                new DryRunAudit.Refusal(
                    kind,
                    view.program(),
                    actor,
                    now,
                    submission,
                    request.request(),
                    trace,
                    error)));
  }

  private static Pending<Plan> settled(Plan plan) {
    return new Pending<>(plan, List.of());
  }
}
