package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.context.CheckEvaluator;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import tools.jackson.databind.node.ObjectNode;

/** Evaluates the action's domain events and adds them to the decision. */
final class EmitStage {
  private EmitStage() {}

  static void apply(Invocation command) {
    CheckEvaluator evaluator = command.evaluator();
    int place = command.eventsBefore();
    for (ActionDeclaration.Emit emit : command.action().emit()) {
      if (evaluator.applies(Stage.EMIT, emit.token(), emit.when(), command)) {
        ObjectNode payload =
            evaluator.evaluateAll(Stage.EMIT, emit.token(), emit.fields(), command);
        command.context().countOutput(payload);
        var event =
            new Decision.EmittedEvent(
                emit.name(), command.action().name(), command.id(), payload, command.isDirect());
        command.builder().events().add(place++, event);
      }
    }
  }
}
