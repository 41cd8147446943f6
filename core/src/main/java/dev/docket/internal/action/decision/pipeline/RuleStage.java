package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.blueprint.model.Check;

/** Checks the action's rules, in the order written. */
final class RuleStage {
  private RuleStage() {}

  static void check(Invocation command) {
    for (Check rule : command.action().rules()) {
      command.require(Stage.RULES, rule);
    }
  }
}
