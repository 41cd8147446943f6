package dev.docket.decision;

import static java.util.Objects.requireNonNullElse;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Call;
import dev.docket.expression.Expression;
import dev.docket.expression.Scope;
import dev.docket.json.Json;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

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
          step.each() != null && step.when() != null && Binding.reads(step.when(), name);
      if (!perElement && !applies(command, step, command)) {
        continue;
      }
      if (step.each() == null) {
        run(command, step.call(), command);
        continue;
      }
      for (Object element : elements(command, step.call().token(), step.each())) {
        Scope scope = new Binding(command, name, element);
        if (!perElement || applies(command, step, scope)) {
          run(command, step.call(), scope);
        }
      }
    }
  }

  private static boolean applies(Invocation command, ActionDeclaration.Step step, Scope scope) {
    return command.examiner().applies(Stage.THEN, step.call().token(), step.when(), scope);
  }

  private static List<?> elements(Invocation command, String token, Expression each) {
    if (command.examiner().evaluate(Stage.THEN, token, each, command) instanceof List<?> elements) {
      return elements;
    }
    throw command.examiner().failed(Stage.THEN, token, each, "it is not a list");
  }

  private static void run(Invocation command, Call call, Scope scope) {
    Decision.Sent sent = spell(command.examiner(), Stage.THEN, call, scope);
    Decider.run(command.further(call, sent.id(), sent.payload()));
  }

  static Decision.Sent spell(Examiner examiner, Stage stage, Call call, Scope scope) {
    String id = null;
    if (call.id() != null) {
      JsonNode value = WireForm.of(examiner.evaluate(stage, call.token(), call.id(), scope));
      if (!value.isString()) {
        throw examiner.failed(
            stage, call.token(), call.id(), "it is neither an instance nor an id");
      }
      id = value.stringValue();
    }
    ObjectNode payload = Json.object();
    call.payload()
        .forEach(
            (name, expression) ->
                payload.set(
                    name,
                    WireForm.input(
                        call.inputTypes().get(name),
                        examiner.evaluate(stage, call.token(), expression, scope))));
    return new Decision.Sent(call.action(), id, payload);
  }
}
