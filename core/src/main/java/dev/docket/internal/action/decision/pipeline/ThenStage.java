package dev.docket.internal.action.decision.pipeline;

import static java.util.Objects.requireNonNullElse;

import dev.docket.decision.Stage;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.ScopeBinding;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import java.util.Iterator;
import java.util.List;

/**
 * Runs the action's further commands, in order and depth first. Each sees what those before it
 * wrote.
 */
final class ThenStage {
  private ThenStage() {}

  static void apply(Invocation command) {
    for (ActionDeclaration.Step step : command.action().then()) {
      String name = requireNonNullElse(step.as(), "item");
      // A when that does not name the element is about the whole step, and may be guarding its
      // list.
      boolean perElement =
          step.each() != null && step.when() != null && ScopeBinding.reads(step.when(), name);
      if (!perElement && !applies(command, step, command)) {
        continue;
      }
      if (step.each() == null) {
        run(command, step.call(), command);
        continue;
      }
      Iterator<?> elements = elements(command, step.call().token(), step.each()).iterator();
      // A while that does not name the element is tested first, so that no further member is read.
      boolean testsElement =
          step.holdsWhile() != null && ScopeBinding.reads(step.holdsWhile(), name);
      while ((testsElement || goesOn(command, step, command)) && elements.hasNext()) {
        EvaluationScope scope = new ScopeBinding(command, name, elements.next());
        if (testsElement && !goesOn(command, step, scope)) {
          break;
        }
        if (!perElement || applies(command, step, scope)) {
          run(command, step.call(), scope);
        }
      }
    }
  }

  private static boolean goesOn(
      Invocation command, ActionDeclaration.Step step, EvaluationScope scope) {
    return command.evaluator().applies(Stage.THEN, step.call().token(), step.holdsWhile(), scope);
  }

  private static boolean applies(
      Invocation command, ActionDeclaration.Step step, EvaluationScope scope) {
    return command.evaluator().applies(Stage.THEN, step.call().token(), step.when(), scope);
  }

  private static List<?> elements(Invocation command, String token, Expression each) {
    if (command.evaluator().evaluate(Stage.THEN, token, each, command)
        instanceof List<?> elements) {
      return elements;
    }
    throw command.evaluator().failed(Stage.THEN, token, each, "it is not a list");
  }

  private static void run(Invocation command, ActionCall call, EvaluationScope scope) {
    Decider.run(
        ActionStage.startCall(
            command, call, command.evaluator().evaluateCall(Stage.THEN, call, scope)));
  }
}
