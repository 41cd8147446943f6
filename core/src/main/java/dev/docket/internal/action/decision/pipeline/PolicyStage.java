package dev.docket.internal.action.decision.pipeline;

import dev.docket.decision.PolicyQuestion;
import dev.docket.decision.Stage;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.context.ExpressionJson;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.StageRefusal;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Policy;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.Json;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Checks the module's policies, which are either expressions or bound to adapters. */
final class PolicyStage {
  private PolicyStage() {}

  static void check(Invocation command) {
    for (Policy policy : command.action().policies()) {
      if (policy instanceof Policy.Inline written) {
        command.require(Stage.POLICIES, written.check());
      } else if (policy instanceof Policy.External bound && !command.isProbe()) {
        // An adapter is shown the input, which a probe does not have.
        ask(command, bound);
      }
    }
  }

  private static void ask(Invocation command, Policy.External policy) {
    DecisionInputs inputs = command.context().inputs();
    var question =
        new PolicyQuestion(
            policy.token(),
            policy.binding(),
            policy.with().deepCopy(),
            inputs.actor(),
            inputs.now(),
            command.action().name(),
            command.id(),
            ownFields(command.self().row()),
            ExpressionJson.object(command.input().values()));
    command.budget().spend(DecisionLimits.STEPS_PER_READ);
    boolean permitted = inputs.externalChecks().permits(question);
    command
        .evaluator()
        .traceCheck(
            Stage.POLICIES, policy.token(), policy.binding(), permitted, Set.of(), Map.of());
    if (!permitted) {
      throw new StageRefusal(policy.error(), command.index());
    }
  }

  private static ObjectNode ownFields(Row row) {
    ObjectNode fields =
        Json.object().put("id", row.id()).set("version", FieldValues.write(row.version()));
    for (Field field : row.entity().slots()) {
      if (!field.hidden() && row.get(field) != null) {
        fields.set(field.name(), FieldValues.write(row.get(field)));
      }
    }
    return fields;
  }
}
