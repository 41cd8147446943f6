package dev.docket.decision;

import dev.docket.blueprint.Check;

/** Checks the entity's guards, apart from those that except this action. */
final class GuardStage {
  private GuardStage() {}

  static void check(Invocation command) {
    for (Check guard : command.action().guards()) {
      command.require(Stage.GUARDS, guard);
    }
  }
}
