package dev.docket.decision;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionResult;
import dev.docket.blueprint.ActionDeclaration;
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
          command.examiner().evaluateAll(Stage.OUTPUT, action.name(), action.output(), command);
      command.proceeding().produce(output);
      long version = requireNonNull(command.self().timeline().at(Timeline.NOW)).version();
      command
          .proceeding()
          .outcome()
          .results()
          .add(new ActionResult(action.name(), command.id(), version, output));
    }
  }
}
