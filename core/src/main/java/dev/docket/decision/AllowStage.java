package dev.docket.decision;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.FieldType;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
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
      checkNaming(
          command,
          reference.path(),
          reference.input().token(),
          reference.type(),
          reference.target(),
          command);
    }
  }

  /** Also for a ref that an expression fills, which is known only once the write is made. */
  static void checkNaming(
      Invocation command,
      String path,
      String token,
      FieldType.Ref ref,
      InstanceView target,
      Scope scope) {
    if (ref.allow() != null && command.isDirect()) {
      command
          .examiner()
          .require(
              Stage.ALLOW,
              token,
              ref.allow(),
              new Binding(scope, "ref", target),
              () -> denied(command, path, token, target));
    }
  }

  private static Problem denied(Invocation command) {
    return ErrorCode.ACCESS_DENIED
        .problem("You may not take this action on this " + command.entity().label() + ".")
        .withToken(command.action().name());
  }

  private static Problem denied(
      Invocation command, String path, String token, InstanceView target) {
    String label = target.timeline().entity().label();
    boolean sent = command.action().inputs().containsKey(path.split("\\[", 2)[0]);
    return new FieldFault(path, token, "You may not name this " + label + " as " + path + ".")
        .problem(ErrorCode.ACCESS_DENIED, sent);
  }
}
