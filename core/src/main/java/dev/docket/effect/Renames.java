package dev.docket.effect;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionCommand;
import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Field;
import dev.docket.decision.Decision;
import dev.docket.deployment.EntityCodec;
import dev.docket.deployment.Program;
import dev.docket.json.Json;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** Puts a command that an earlier program spelled out in the words of the one in force. */
public final class Renames {
  private Renames() {}

  /** What no longer exists is left as it was, for the decision to refuse by name. */
  public static ActionCommand follow(Decision.Sent sent, Program then, Program now) {
    ActionDeclaration action = requireNonNull(then.blueprint().actions().get(sent.action()));
    EntityCodec old = then.codec(then.blueprint().entity(action.entity()));
    EntityCodec current = now.codec(old.id()).orElse(old);
    ObjectNode payload = Json.object();
    for (var member : sent.payload().properties()) {
      Field field = action.fieldOf(old.entity(), member.getKey());
      String name =
          current.entity().slots().stream()
              .filter(same -> field != null && current.fieldId(same) == old.fieldId(field))
              .map(Field::name)
              .findFirst()
              .orElse(member.getKey());
      payload.set(name, member.getValue());
    }
    return new ActionCommand(
        current.entity().name() + sent.action().substring(action.entity().length()),
        sent.id(),
        null,
        payload,
        Map.of());
  }
}
