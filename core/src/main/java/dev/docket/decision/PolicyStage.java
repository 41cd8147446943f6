package dev.docket.decision;

import dev.docket.blueprint.Field;
import dev.docket.blueprint.Policy;
import dev.docket.blueprint.Values;
import dev.docket.json.Json;
import dev.docket.state.Row;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Checks the module's policies, which are either expressions or bound to adapters. */
final class PolicyStage {
  private PolicyStage() {}

  static void check(Invocation command) {
    for (Policy policy : command.action().policies()) {
      if (policy instanceof Policy.Written written) {
        command.require(Stage.POLICIES, written.check());
      } else if (policy instanceof Policy.Bound bound && !command.isProbe()) {
        // An adapter is shown the input, which a probe does not have.
        ask(command, bound);
      }
    }
  }

  private static void ask(Invocation command, Policy.Bound policy) {
    Circumstances circumstances = command.proceeding().circumstances();
    var question =
        new PolicyQuestion(
            policy.token(),
            policy.binding(),
            policy.with().deepCopy(),
            circumstances.actor(),
            circumstances.now(),
            command.action().name(),
            command.id(),
            ownFields(command.self().row()),
            WireForm.object(command.input().values()));
    command.fuel().burn(Limits.STEPS_PER_QUESTION);
    boolean permitted = circumstances.adapters().permits(question);
    command
        .examiner()
        .note(Stage.POLICIES, policy.token(), policy.binding(), permitted, Set.of(), Map.of());
    if (!permitted) {
      throw new Refusal(policy.error(), command.index());
    }
  }

  private static ObjectNode ownFields(Row row) {
    ObjectNode fields =
        Json.object().put("id", row.id()).set("version", Values.write(row.version()));
    for (Field field : row.entity().slots()) {
      if (!field.hidden() && row.get(field) != null) {
        fields.set(field.name(), Values.write(row.get(field)));
      }
    }
    return fields;
  }
}
