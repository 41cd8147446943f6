package dev.docket.decision;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.expression.Expression;
import dev.docket.expression.Scope;

/**
 * The action's {@code allow} holds, and that of each ref by which the caller names an instance.
 * Both are about the caller, so a {@code then}, where the program does the naming, skips both.
 */
final class AllowStage {
  private AllowStage() {}

  static void check(Invocation command) {
    if (!command.isDirect()) {
      return;
    }
    ActionDeclaration action = command.action();
    if (action.allow() != null && command.canJudge(action.allow())) {
      command
          .examiner()
          .require(Stage.ALLOW, action.name(), action.allow(), command, () -> denied(command));
    }
    for (PayloadReader.Reference reference : command.references()) {
      Expression allow = reference.type().allow();
      if (allow != null && reference.sent()) {
        Scope scope = new Binding(command, "ref", reference.target());
        command
            .examiner()
            .require(Stage.ALLOW, reference.input().token(), allow, scope, () -> denied(reference));
      }
    }
  }

  private static Problem denied(Invocation command) {
    return ErrorCode.ACCESS_DENIED
        .problem("You may not take this action on this " + command.entity().label() + ".")
        .withToken(command.action().name());
  }

  private static Problem denied(PayloadReader.Reference reference) {
    String label = reference.target().timeline().entity().label();
    return new FieldFault(
            reference.path(),
            reference.input().token(),
            "You may not name this " + label + " as " + reference.path() + ".")
        .problem(ErrorCode.ACCESS_DENIED, true);
  }
}
