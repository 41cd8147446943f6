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
import dev.docket.explanation.Plan;
import dev.docket.explanation.TracedDecision;
import dev.docket.explanation.Viewer;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Decides a request as execution would, and writes nothing. */
public final class Rehearsal {
  private final Advice advice;
  private final Clock clock;

  public Rehearsal(Advice advice, Clock clock) {
    this.advice = advice;
    this.clock = clock;
  }

  /** From the first command, whatever the key has been used for. */
  public Plan plan(View view, PreparedRequest request) {
    return decide(view, request, 0);
  }

  public Plan preflight(View view, PreparedRequest request) {
    String revision = view.program().blueprint().revision();
    StoredRecord earlier;
    try {
      earlier = Precedent.find(view, request).orElse(null);
      if (earlier != null && !Precedent.resumes(request, earlier)) {
        String summary =
            "This request has been executed already. Sending it again returns record "
                + earlier.recordId()
                + " and changes nothing.";
        return Plan.undecided(
            revision, earlier.error(), summary, earlier.all(ActionJournal::results));
      }
    } catch (RefusedException refused) {
      return Plan.undecided(revision, refused.problem(), refused.problem().message(), List.of());
    }
    return decide(view, request, earlier == null ? 0 : earlier.committedCommands());
  }

  private Plan decide(View view, PreparedRequest request, int first) {
    EffectiveBlueprint program = view.program().blueprint();
    Submission submission = request.submission(first);
    var trace = new Trace();
    Decision decision =
        new Recorder(view, advice, request)
            .decide(submission, clock.instant().truncatedTo(ChronoUnit.MICROS), trace);
    if (decision.status() == Status.FAILED) {
      Problem fault = requireNonNull(decision.error());
      return Plan.undecided(
          program.revision(), fault, Explanation.ofFault(fault).summary(), List.of());
    }
    return Plan.of(
        new TracedDecision(program, submission, request.actor(), decision, trace),
        Viewer.of(request.actor()));
  }
}
