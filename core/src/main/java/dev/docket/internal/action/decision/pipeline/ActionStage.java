package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.context.CheckEvaluator;
import dev.docket.internal.action.decision.context.DecisionContext;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.Invocation.Origin;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.json.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The first stage: finds the action that a command names, and starts its invocation. */
final class ActionStage {
  private ActionStage() {}

  static Invocation start(DecisionContext context, int index, Submission.Command command) {
    return new Invocation(
        context, Origin.CALLER, index, command, find(context, index, command), null, null);
  }

  static Invocation startProbe(DecisionContext context, String action, @Nullable String id) {
    var command = new Submission.Command(action, id, null, Json.object(), Map.of());
    return new Invocation(context, Origin.PROBE, 0, command, find(context, 0, command), null, null);
  }

  /** Starts a command of the parent's {@code then}. */
  static Invocation startCall(
      Invocation parent, ActionCall call, Decision.EvaluatedCall evaluated) {
    var command =
        new Submission.Command(call.action(), evaluated.id(), null, evaluated.payload(), Map.of());
    ActionDeclaration action = find(parent.context(), parent.index(), command);
    return new Invocation(
        parent.context(),
        Origin.THEN,
        parent.index(),
        command,
        action,
        parent.evaluator().command(),
        call);
  }

  private static ActionDeclaration find(
      DecisionContext context, int index, Submission.Command command) {
    EffectiveBlueprint program = context.program();
    ActionDeclaration action =
        program.actions().get(ActionAliases.normalise(program, command.action()));
    if (action != null) {
      return action;
    }
    String message = "There is no action " + PayloadReader.shorten(command.action()) + ".";
    String nearest = Spelling.nearest(command.action(), program.actions().keySet());
    Problem problem =
        nearest == null
            ? ErrorCode.NOT_FOUND.problem(message)
            : ErrorCode.NOT_FOUND
                .problem(message + " Did you mean " + nearest + "?")
                .withDetail("nearest", nearest);
    Trace.Command traced = context.begin(index, command.action(), command.id(), null, null);
    throw new CheckEvaluator(context.trace(), traced, null).refuse(Stage.ACTION, problem);
  }
}
