package dev.docket.internal.bulk;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.decision.Stage;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.ExternalChecks;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.context.CheckEvaluator;
import dev.docket.internal.action.decision.context.DecisionContext;
import dev.docket.internal.action.decision.context.ScopeBinding;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.action.decision.workspace.InstanceView;
import dev.docket.internal.action.decision.workspace.Workspace;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Schedule;
import dev.docket.value.Values;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Evaluates a schedule's {@code where} and payload on one instance, as it is at its turn. */
record ScheduledCall(EffectiveBlueprint program, Schedule schedule, State state) {

  /**
   * Empty unless the instance exists and meets the condition. Refuses with {@code
   * EXPRESSION_FAILED} or {@code BUDGET_EXCEEDED} if the payload has no value.
   */
  Optional<ActionRequest> request(Actor actor, String id, Instant firedAt) {
    ActionCall call = schedule.call();
    var inputs =
        new DecisionInputs(actor, firedAt, () -> id, ExternalChecks.NONE, state.language());
    var context = new DecisionContext(program, inputs, state, Trace.OFF, null);
    Workspace workspace = context.workspace();
    InstanceTimeline instance =
        workspace.timeline(
            program.entity(requireNonNull(program.actions().get(call.action())).entity()), id);
    var scope =
        new ScopeBinding(
            context, "self", InstanceView.at(workspace, instance, InstanceTimeline.NOW));
    var evaluator =
        new CheckEvaluator(Trace.OFF, new Trace.Command(0, 0, call.action(), id, null, call), null);
    return CheckEvaluator.outsideDecision(
        "A schedule's",
        () -> {
          if (!workspace.exists(instance) || !meetsCondition(scope)) {
            return Optional.empty();
          }
          ObjectNode payload = evaluator.evaluateCall(Stage.PAYLOAD, call, scope).payload();
          return Optional.of(
              ActionRequest.of(
                      new ActionCommand(call.action(), id, null, Values.of(payload), Map.of()))
                  .withSource("schedule:" + schedule.token()));
        });
  }

  /** As in a projection, a condition that has no value is not met. */
  private boolean meetsCondition(EvaluationScope scope) {
    Expression condition = schedule.selection().condition();
    try {
      return condition == null || Boolean.TRUE.equals(condition.evaluate(scope));
    } catch (ExpressionFailure unknown) {
      return false;
    }
  }
}
