package dev.docket.internal.action.decision.pipeline;

import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.context.DecisionContext;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Row;
import java.time.Instant;
import java.util.List;

/**
 * Checks a stored instance against its entity's invariants. A deployment does this before new
 * invariants take effect.
 */
public final class InvariantChecker {
  private static final Actor NOBODY = Actor.system("-");

  private InvariantChecker() {}

  /**
   * The invariants that are not true of a live row. One whose evaluation fails or exceeds the step
   * budget counts as violated, unless it reads an erased value.
   */
  public static List<Check> violated(EffectiveBlueprint program, State state, Row row) {
    return row.entity().invariants().stream()
        .filter(invariant -> !holds(program, state, row, invariant))
        .toList();
  }

  /** An invariant reads no actor, instant, id or adapter. */
  private static boolean holds(EffectiveBlueprint program, State state, Row row, Check invariant) {
    var inputs = new DecisionInputs(NOBODY, Instant.EPOCH, String::new, ExternalChecks.NONE);
    var context = new DecisionContext(program, inputs, state, Trace.OFF, null);
    try {
      InstanceTimeline timeline = context.workspace().timeline(row.entity(), row.id());
      EvaluationScope scope =
          InvariantStage.scope(context, timeline, invariant, InstanceTimeline.NOW);
      return InvariantStage.holds(invariant, scope)
          || ErasedValues.areRead(program, invariant, scope);
    } catch (ExpressionFailure | StepBudget.Exhausted | DecisionLimits.ExceededException failed) {
      return false;
    }
  }
}
