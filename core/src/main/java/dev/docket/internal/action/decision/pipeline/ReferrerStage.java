package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.context.DecisionContext;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.workspace.Workspace;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.QualifiedField;
import java.util.Map;

/**
 * Checks, at the end of an atomic unit, that nothing refers to an instance that it deleted. A ref
 * may dangle within the unit, so instances that refer to each other can be deleted together.
 */
final class ReferrerStage {
  private ReferrerStage() {}

  /**
   * Schedules the check for a delete whose tombstone is written. Version 1 of the language checks
   * at once.
   */
  static void schedule(Invocation delete) {
    if (delete.language().isAtLeast(LanguageVersion.V2) || !delete.action().cascades().isEmpty()) {
      delete.context().pendingDeletions().add(delete);
    } else {
      check(delete);
    }
  }

  static void check(DecisionContext context) {
    for (Invocation delete : context.pendingDeletions()) {
      try {
        check(delete);
      } catch (StepBudget.Exhausted overrun) {
        throw delete.overBudget(overrun);
      }
    }
    context.pendingDeletions().clear();
  }

  private static void check(Invocation delete) {
    Workspace workspace = delete.workspace();
    for (QualifiedField referrer : delete.entity().referrers()) {
      Entity entity = workspace.program().entity(referrer.entity());
      Field ref = entity.field(referrer.field());
      if (workspace.referrers().isReferredTo(delete.self().timeline(), entity, ref)) {
        String message =
            "This %s cannot be deleted while any %s has it as %s."
                .formatted(delete.entity().label(), entity.label(), ref.name());
        Problem problem = ErrorCode.STILL_REFERENCED.problem(message).withToken(ref.token());
        throw delete.refuse(Stage.WRITES, "nothing refers to the instance", Map.of(), problem);
      }
    }
  }
}
