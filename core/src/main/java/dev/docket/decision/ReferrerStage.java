package dev.docket.decision;

import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.FieldName;
import dev.docket.error.ErrorCode;
import dev.docket.expression.Fuel;
import dev.docket.expression.LanguageVersion;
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
  static void deleted(Invocation delete) {
    if (delete.language().isAtLeast(LanguageVersion.V2)) {
      delete.proceeding().deletions().add(delete);
    } else {
      check(delete);
    }
  }

  static void check(Proceeding proceeding) {
    for (Invocation delete : proceeding.deletions()) {
      try {
        check(delete);
      } catch (Fuel.Exhausted overrun) {
        throw delete.overBudget(overrun);
      }
    }
    proceeding.deletions().clear();
  }

  private static void check(Invocation delete) {
    Workspace workspace = delete.workspace();
    for (FieldName referrer : delete.entity().referrers()) {
      Entity entity = workspace.program().entity(referrer.entity());
      Field ref = entity.field(referrer.field());
      if (workspace.memberships().isReferredTo(delete.self().timeline(), entity, ref)) {
        String message =
            "This %s cannot be deleted while any %s has it as %s."
                .formatted(delete.entity().label(), entity.label(), ref.name());
        throw delete
            .examiner()
            .refuse(
                Stage.WRITES,
                "nothing refers to the instance",
                Map.of(),
                ErrorCode.STILL_REFERENCED.problem(message).withToken(ref.token()));
      }
    }
  }
}
