package dev.docket.internal.action.decision.pipeline;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionResult;
import dev.docket.decision.Stage;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.value.Values;
import tools.jackson.databind.node.ObjectNode;

/**
 * Evaluates a command's output after its {@code then} has run, and adds its result. A command that
 * comes from {@code then} has no result.
 */
final class OutputStage {
  private OutputStage() {}

  static void apply(Invocation command) {
    if (command.isDirect()) {
      ActionDeclaration action = command.action();
      ObjectNode output =
          command.evaluator().evaluateAll(Stage.OUTPUT, action.name(), action.output(), command);
      addResult(command, command.context().countOutput(output));
    }
  }

  static void addResult(Invocation command, ObjectNode output) {
    long version = requireNonNull(command.self().timeline().at(InstanceTimeline.NOW)).version();
    command
        .builder()
        .results()
        .add(new ActionResult(command.action().name(), command.id(), version, Values.of(output)));
  }
}
