package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.blueprint.model.Check;

/** Checks the entity's guards, apart from those that except this action. */
final class GuardStage {
  private GuardStage() {}

  static void check(Invocation command) {
    for (Check guard : command.action().guards()) {
      command.require(Stage.GUARDS, guard);
    }
  }
}
