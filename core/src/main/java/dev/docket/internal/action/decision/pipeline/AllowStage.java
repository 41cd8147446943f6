package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.PayloadReference;
import dev.docket.internal.action.decision.context.ScopeBinding;
import dev.docket.internal.action.decision.workspace.InstanceView;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.FieldType;
import java.util.function.Supplier;

/**
 * Checks the action's {@code allow}, and the {@code allow} of each ref by which the caller names an
 * instance. Both restrict the caller, so a command that comes from {@code then} skips them.
 */
final class AllowStage {
  private AllowStage() {}

  static void check(Invocation command) {
    if (!command.isDirect()) {
      return;
    }
    ActionDeclaration action = command.action();
    if (action.allow() != null && command.canEvaluate(action.allow())) {
      command
          .evaluator()
          .require(Stage.ALLOW, action.name(), action.allow(), command, () -> denied(command));
    }
    for (PayloadReference reference : command.references()) {
      String token = reference.input().token();
      checkRef(command, reference.path(), token, reference.type(), reference.target(), command);
    }
  }

  /**
   * Checks one ref's {@code allow}. The write stage also calls this, for a ref that an expression
   * fills.
   */
  static void checkRef(
      Invocation command,
      String path,
      String token,
      FieldType.Ref ref,
      InstanceView target,
      EvaluationScope scope) {
    if (ref.allow() != null && command.isDirect()) {
      var withRef = new ScopeBinding(scope, "ref", target);
      Supplier<Problem> denied = () -> denied(command, path, token, target);
      command.evaluator().require(Stage.ALLOW, token, ref.allow(), withRef, denied);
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
    return new FieldViolation(path, token, "You may not name this " + label + " as " + path + ".")
        .problem(ErrorCode.ACCESS_DENIED, sent);
  }
}
