package dev.docket.decision;

import dev.docket.blueprint.Check;

/** Checks the action's rules, in the order written. */
final class RuleStage {
  private RuleStage() {}

  static void check(Invocation command) {
    for (Check rule : command.action().rules()) {
      command.require(Stage.RULES, rule);
    }
  }
}
