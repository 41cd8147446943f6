package dev.docket.decision;

import dev.docket.blueprint.ActionDeclaration;
import tools.jackson.databind.node.ObjectNode;

/** Evaluates the action's domain events and adds them to the decision. */
final class EmitStage {
  private EmitStage() {}

  static void apply(Invocation command) {
    Examiner examiner = command.examiner();
    int place = command.eventsBefore();
    for (ActionDeclaration.Emit emit : command.action().emit()) {
      if (examiner.applies(Stage.EMIT, emit.token(), emit.when(), command)) {
        ObjectNode payload =
            command
                .proceeding()
                .produce(examiner.evaluateAll(Stage.EMIT, emit.token(), emit.fields(), command));
        var event =
            new Decision.DomainEvent(
                emit.name(), command.action().name(), command.id(), payload, command.isDirect());
        command.proceeding().outcome().events().add(place++, event);
      }
    }
  }
}
