package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import java.util.Map;

/**
 * Checks that the caller holds one of the action's roles. An action with no roles can be reached
 * only by {@code then}.
 */
final class RoleStage {
  private RoleStage() {}

  static void check(Invocation command) {
    if (!command.isDirect()) {
      return;
    }
    ActionDeclaration action = command.action();
    Actor actor = command.actor();
    if (actor.isAdmittedBy(action.roles())) {
      command.pass(Stage.ROLES, action.name());
      return;
    }
    String message =
        action.roles().isEmpty()
            ? "No caller may take this action."
            : "This action needs the role " + String.join(" or ", action.roles()) + ".";
    Problem problem = ErrorCode.ACCESS_DENIED.problem(message).withToken(action.name());
    throw command.refuse(
        Stage.ROLES, Stage.ROLES.condition(), Map.of("actor.roles", actor.roles()), problem);
  }
}
