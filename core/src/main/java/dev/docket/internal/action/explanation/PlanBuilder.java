package dev.docket.internal.action.explanation;

import dev.docket.action.ActionResult;
import dev.docket.error.Problem;
import dev.docket.explanation.Explanation;
import dev.docket.explanation.Plan;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.blueprint.model.ActionCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the {@link Plan} of a decision for one viewer. */
public final class PlanBuilder {
  private PlanBuilder() {}

  /**
   * Builds the plan of a request that was not decided: it met a fault, or its idempotency key
   * settles it.
   */
  public static Plan undecided(
      String revision, @Nullable Problem error, String summary, List<ActionResult> results) {
    return new Plan(
        error == null,
        error,
        revision,
        new Explanation(summary, List.of(), List.of()),
        results,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        null,
        List.of());
  }

  public static Plan build(TracedDecision traced, Viewer viewer) {
    return build(DisclosureFilter.of(traced, viewer));
  }

  /**
   * Builds a requester's plan from an analysis that was made with their real access to the state.
   */
  public static Plan build(TracedDecision traced, TaintAnalysis taint) {
    return build(new DisclosureFilter(traced, taint));
  }

  private static Plan build(DisclosureFilter disclosure) {
    TracedDecision traced = disclosure.traced();
    Decision decision = traced.decision();
    List<PlanStep> steps =
        disclosure.steps().stream()
            .filter(step -> step.command().parent() != null || disclosure.showsText(step.action()))
            .toList();
    var conditions = new PlanConditions(disclosure, steps);
    var footprint = new PlanFootprint(disclosure, steps);
    var outputs = new PlanOutputs(disclosure, steps);
    return new Plan(
        decision.error() == null,
        decision.error(),
        traced.program().revision(),
        ExplanationBuilder.build(disclosure, SummaryWriter.Tense.PLANNED),
        decision.results().stream().map(disclosure::result).toList(),
        disclosure.steps().stream().map(step -> command(disclosure, step)).toList(),
        conditions.policies(),
        conditions.rules(),
        footprint.locks(),
        footprint.snapshots(),
        conditions.invariants(),
        footprint.writes(),
        outputs.evidence(),
        outputs.events(),
        outputs.effects(),
        null,
        footprint.invalidations());
  }

  private static Plan.Command command(DisclosureFilter disclosure, PlanStep step) {
    ActionCall call = step.command().call();
    return new Plan.Command(
        step.index(),
        step.action().name(),
        disclosure.id(step.command()),
        call == null ? null : call.token(),
        step.reached());
  }
}
